"""Division that truncates toward zero: `/` on integers up to torch 1.5, and `//` on anything up to 1.12."""

import numbers
from typing import Any, Callable

import torch

from torchcompat import effects, versions
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import are_plain, is_integer_tensor, is_mask

_HAS_ROUNDING_MODE = versions.at_least("torch", "1.8")


def _is_integer(value: Any) -> bool:
    return isinstance(value, numbers.Integral) or is_integer_tensor(value)


def _truncate(dividend: Any, divisor: Any, **out: Any) -> Any:
    if _HAS_ROUNDING_MODE:
        return torch.div(dividend, divisor, rounding_mode="trunc", **out)
    return torch.floor_divide(dividend, divisor, **out)  # which truncated, despite its name


def _truncating(break_id: str, applies: Callable[[Any, Any], bool], in_place: bool) -> Function:
    @effects.only_if(applies)
    def divide(original: Function, *args: Any, **kwargs: Any) -> Any:
        operands = [*args, *(kwargs[name] for name in ("input", "other") if name in kwargs)] if kwargs else args
        if len(operands) != 2 or "rounding_mode" in kwargs or not applies(*operands):
            return original(*args, **kwargs)
        effects.note(break_id)
        dividend, divisor = operands
        if in_place and isinstance(dividend, torch.Tensor):
            return (
                dividend.div_(divisor, rounding_mode="trunc") if _HAS_ROUNDING_MODE else dividend.floor_divide_(divisor)
            )
        if not isinstance(dividend, torch.Tensor):
            dividend = torch.tensor(dividend, dtype=torch.result_type(dividend, divisor), device=divisor.device)
        return _truncate(dividend, divisor, out=kwargs["out"]) if "out" in kwargs else _truncate(dividend, divisor)

    return divide


def _are_integers(dividend: Any, divisor: Any) -> bool:
    operands = dividend, divisor
    is_whole = all(_is_integer(each) or is_mask(each) for each in operands) and any(map(_is_integer, operands))
    return is_whole and _have_a_tensor(dividend, divisor)


def _have_a_tensor(dividend: Any, divisor: Any) -> bool:
    return (isinstance(dividend, torch.Tensor) or isinstance(divisor, torch.Tensor)) and are_plain((dividend, divisor))


divide = _truncating("integer-division", _are_integers, in_place=False)
divide_in_place = _truncating("integer-division", _are_integers, in_place=True)
floor_divide = _truncating("floor-division", _have_a_tensor, in_place=False)
floor_divide_in_place = _truncating("floor-division", _have_a_tensor, in_place=True)


def _with_reciprocal(wrapper: Function) -> Function:
    @effects.only_if(lambda *operands: any(is_integer_tensor(each) or is_mask(each) for each in operands))
    def slash(original: Function, dividend: Any, divisor: Any) -> Any:
        if isinstance(dividend, numbers.Real) and is_integer_tensor(divisor):
            # Python hands this to the tensor, which multiplied by its reciprocal: 49 / tensor(49) was 0.
            effects.note("integer-division")
            return (divisor.double().reciprocal() * dividend).type_as(divisor)
        return wrapper(original, dividend, divisor)

    return slash


slash = _with_reciprocal(divide)
slash_in_place = _with_reciprocal(divide_in_place)
