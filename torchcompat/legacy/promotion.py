"""Before type promotion, a float that met an integer tensor lost its fraction, and the result was an integer."""

import math
import numbers
from typing import Any, Callable

import torch

from torchcompat import effects
from torchcompat.legacy.operands import are_plain, is_integer_tensor

Function = Callable[..., Any]


def _casting(break_id: str) -> Function:
    def call_with_integers(original: Function, *args: Any, **kwargs: Any) -> Any:
        operands = [*args, *(value for name, value in kwargs.items() if name != "out")]
        if not any(map(is_integer_tensor, operands)) or not are_plain(operands):
            return original(*args, **kwargs)
        # A 0-dim tensor counts as a number beside a tensor with dimensions, and as a tensor otherwise.
        tensors = [value for value in operands if isinstance(value, torch.Tensor)]
        deciding = [tensor for tensor in tensors if tensor.dim()] or tensors
        if not all(map(is_integer_tensor, deciding)) or not any(map(_is_float, operands)):
            return original(*args, **kwargs)
        effects.note(break_id)
        return original(*map(_truncated, args), **{name: _truncated(value) for name, value in kwargs.items()})

    return call_with_integers


def _is_float(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        return bool(value.dim() == 0 and value.is_floating_point())
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral) and math.isfinite(value)


def _truncated(value: Any) -> Any:
    return int(value) if _is_float(value) else value


calculate = _casting("integer-promotion")
take_remainder = _casting("remainder-promotion")
clamp = _casting("clamp-promotion")
clamp_in_place = _casting("clamp-in-place")


def full(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`torch.full` had the default float dtype whatever it was filled with."""
    if kwargs.get("dtype") is not None or kwargs.get("out") is not None:
        return original(*args, **kwargs)
    fill = args[1] if len(args) > 1 else kwargs.get("fill_value")
    if isinstance(fill, numbers.Integral) or is_integer_tensor(fill):
        effects.note("full-dtype")
        kwargs["dtype"] = torch.get_default_dtype()
    return original(*args, **kwargs)
