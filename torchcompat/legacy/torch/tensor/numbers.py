"""What was a float or a Python number in torch 0.x, and so never truncated."""

import numbers
from typing import Any, Optional, Sequence

import torch

from torchcompat import context, effects, versions
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import are_plain, is_integer_tensor

_MARK = "_may_have_been_float"


def _is_number(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        return value.dim() == 0 and not value.requires_grad
    return isinstance(value, numbers.Real)


def _is_float(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        return bool(value.is_floating_point())
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral)


def _is_float_or_bare(value: Any) -> bool:
    return not isinstance(value, torch.Tensor) or value.is_floating_point()


def _as_numbers(divides: bool = False, floors: bool = False, in_place: bool = False) -> Function:
    @effects.only_if(lambda *operands: in_place or floors or not all(map(_is_float_or_bare, operands)))
    def calculate(original: Function, left: Any, right: Any) -> Any:
        if not (_is_number(left) and _is_number(right)):
            return original(left, right)
        is_whole = not (divides or _is_float(left) or _is_float(right))
        operands = [_widened(each, is_whole) for each in (left, right)]
        # An element was a copy. Later code may mean to edit its tensor, so this needs more than a doubt.
        if in_place and getattr(operands[0], "_base", None) is not None and _is_surely_old():
            operands[0] = operands[0].clone()
        if operands[0] is not left or operands[1] is not right:
            effects.note("reduction-number")
        if floors and isinstance(operands[0], torch.Tensor):  # rounding toward zero then has nothing left to round
            operands[0] = operands[0] - operands[0] % operands[1]
        return original(*operands)

    return calculate


def _widened(value: Any, is_whole: bool) -> Any:
    if _is_float_or_bare(value):
        return value
    return value.long() if is_whole else value.float() if value.device.type == "mps" else value.double()


def _is_surely_old() -> bool:
    return versions.release(context.written_for() or "0") < versions.release("0.4")


calculate, calculate_in_place = _as_numbers(), _as_numbers(in_place=True)
divide, divide_in_place = _as_numbers(divides=True), _as_numbers(divides=True, in_place=True)
floor_divide, floor_divide_in_place = _as_numbers(floors=True), _as_numbers(floors=True, in_place=True)


def rounded(number: Any, digits: Optional[int] = None) -> Any:
    return round(number.item(), digits)


def _is_left_open(result: Any, kwargs: Any) -> bool:
    return kwargs.get("dtype") is None and kwargs.get("out") is None and is_integer_tensor(result)


def float_range(original: Function, *args: Any, **kwargs: Any) -> Any:
    result = original(*args, **kwargs)
    if not _is_left_open(result, kwargs):
        return result
    effects.note("arange-float")
    return result.to(torch.get_default_dtype())


def marked_range(original: Function, *args: Any, **kwargs: Any) -> Any:
    result = original(*args, **kwargs)
    return _marked(result) if _is_left_open(result, kwargs) else result


def _marked(result: Any) -> Any:
    if is_integer_tensor(result):
        effects.note("arange-fraction")  # here too, since `fix` must keep every place that passes the mark on
        setattr(result, _MARK, True)
    return result


def _is_marked(value: Any) -> bool:
    return is_integer_tensor(value) and (hasattr(value, _MARK) or hasattr(value._base, _MARK))


def pass_mark_on(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    result = original(tensor, *args, **kwargs)
    return _marked(result) if _is_marked(tensor) else result


def cast_range(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    """A cast to integers says that integers are meant; a move to another device does not."""
    result = original(tensor, *args, **kwargs)
    if not _is_marked(tensor) or not is_integer_tensor(result):
        return result
    given = [*args, *kwargs.values()]
    if given and all(isinstance(each, (torch.device, int, str)) and "Tensor" not in str(each) for each in given):
        return _marked(result)
    effects.note("arange-fraction")
    return result.clone() if result is tensor else result


def _using_range(divides: bool, in_place: bool) -> Function:
    @effects.only_if(lambda *operands: any(map(is_integer_tensor, operands)))
    def use(original: Function, *args: Any, **kwargs: Any) -> Any:
        if not any(map(_is_marked, args)) or not are_plain(args) or "out" in kwargs or "rounding_mode" in kwargs:
            return original(*args, **kwargs)
        if not (divides or any(map(_is_float, args))):
            return _marked(original(*args, **kwargs))
        effects.note("arange-fraction")
        floats: Sequence[Any] = [
            each.to(torch.get_default_dtype()) if is_integer_tensor(each) else each for each in args
        ]
        if in_place and floats[0] is not args[0]:
            args[0].data = floats[0]
            floats = [args[0], *floats[1:]]
        return original(*floats, **kwargs)

    return use


use_range, use_range_in_place = _using_range(False, False), _using_range(False, True)
divide_range, divide_range_in_place = _using_range(True, False), _using_range(True, True)
