"""Before type promotion, a float that met an integer tensor lost its fraction, and the result was an integer."""

import functools
import math
import numbers
import sys
from typing import Any, Callable

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import are_plain, is_integer_tensor, is_mask
from torchcompat.tensors.conversions import to_numpy


def _mixes_kinds(*operands: Any) -> bool:
    is_whole = [is_integer_tensor(each) or isinstance(each, numbers.Integral) for each in operands]
    return any(map(is_integer_tensor, operands)) and not all(is_whole)


def _casting(break_id: str) -> Function:
    @effects.only_if(_mixes_kinds)
    def call_with_integers(original: Function, *args: Any, **kwargs: Any) -> Any:
        operands = [*args, *(value for name, value in kwargs.items() if name != "out")] if kwargs else args
        if not any(map(is_integer_tensor, operands)) or not are_plain(operands):
            return original(*args, **kwargs)
        # A 0-dim tensor counts as a number beside a tensor with dimensions, and as a tensor otherwise.
        tensors = [value for value in operands if isinstance(value, torch.Tensor)]
        deciding = [tensor for tensor in tensors if tensor.dim()] or tensors
        if not all(map(is_integer_tensor, deciding)) or not any(map(_is_float, operands)):
            return original(*args, **kwargs)
        if len(deciding) < len(tensors) and break_id == "remainder-promotion":  # it never cut a tensor
            return original(*args, **kwargs)
        effects.note(break_id)
        cut = functools.partial(_truncated, dtype=deciding[0].dtype)
        return original(*map(cut, args), **{name: cut(value) for name, value in kwargs.items()})

    return call_with_integers


def _is_float(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        return bool(value.dim() == 0 and value.is_floating_point())
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral) and math.isfinite(value)


def _truncated(value: Any, dtype: Any) -> Any:
    if not _is_float(value):
        return value
    return value.long().to(dtype) if isinstance(value, torch.Tensor) else int(value)


calculate = _casting("integer-promotion")
compare = _casting("comparison-promotion")
take_remainder = _casting("remainder-promotion")
clamp = _casting("clamp-promotion")
clamp_in_place = _casting("clamp-in-place")


def _is_by_numpy_integer(*operands: Any) -> bool:
    kind = getattr(sys.modules.get("numpy"), "integer", ())
    if len(operands) != 2 or not isinstance(operands[1], kind):
        return False
    return is_integer_tensor(operands[0]) or is_mask(operands[0])


@effects.only_if(_is_by_numpy_integer)
def divide_by_numpy(original: Function, *args: Any, **kwargs: Any) -> Any:
    if kwargs or not _is_by_numpy_integer(*args):
        return original(*args, **kwargs)
    effects.note("numpy-integer-divisor")
    return original(args[0], float(args[1]))


@effects.only_if(_mixes_kinds)
def power(original: Function, *args: Any, **kwargs: Any) -> Any:
    """The result had the tensor's dtype. A base lost its fraction first, and an exponent kept it."""
    if len(args) == 2 and not kwargs:
        base, exponent = args
        if is_integer_tensor(base) and isinstance(exponent, float):
            effects.note("power-promotion")
            return original(base.double(), exponent).to(base.dtype)
        if is_integer_tensor(exponent) and isinstance(base, float) and math.isfinite(base):
            effects.note("power-promotion")
            return original(int(base), exponent)
    return original(*args, **kwargs)


@effects.only_if(lambda left, right: not isinstance(left, torch.Tensor))
def update_array(original: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """`array += tensor` and similar, where the installed torch refuses them."""
    try:
        return original(left, right)
    except TypeError:
        numpy = sys.modules.get("numpy")
        if not (numpy and isinstance(left, numpy.ndarray)):
            raise
    effects.note("array-plus-tensor")
    return original(left, to_numpy(right))
