"""Before type promotion, a float that met an integer tensor lost its fraction, and the result was an integer."""

import functools
import math
import numbers
import sys
from typing import Any, Callable

import torch

from torchcompat import effects, versions
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import are_plain, is_integer_tensor
from torchcompat.tensors.conversions import to_numpy


def _mixes_kinds(*operands: Any) -> bool:
    is_whole = [is_integer_tensor(each) or isinstance(each, numbers.Integral) for each in operands]
    return any(map(is_integer_tensor, operands)) and not all(is_whole)


def _casting(break_id: str, tensors_before: str = "99") -> Function:
    """In code for the release `tensors_before` and later, a float tensor is promoted although a number is still cut."""
    last_for_tensors = versions.release(tensors_before)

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
        if len(deciding) < len(tensors) and versions.release(versions.written_for or "0") >= last_for_tensors:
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
take_remainder = _casting("remainder-promotion", tensors_before="1.5")
clamp = _casting("clamp-promotion")
clamp_in_place = _casting("clamp-in-place")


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
