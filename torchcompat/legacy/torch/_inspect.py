"""Questions that wrappers ask about their arguments."""

import numbers
from typing import Any, Iterable

import torch

from torchcompat import effects

_PLAIN = (torch.Tensor, int, float, type(None), numbers.Real)  # the last is slow to ask
_INTEGERS = frozenset((torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64))


def are_plain(operands: Iterable[Any]) -> bool:
    """Whether torch does the operation. Any other object has operators of its own, and gets the tensor as it is."""
    return all([isinstance(operand, _PLAIN) for operand in operands])  # noqa: C419 - a generator takes twice as long


def is_integer_tensor(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype in _INTEGERS


# Older torch lacks these checks, and the features that they detect.
_is_compiling = getattr(getattr(torch, "compiler", None), "is_compiling", lambda: False)
_is_transformed = getattr(getattr(torch._C, "_functorch", None), "is_functorch_wrapped_tensor", lambda tensor: False)


def is_opaque(tensor: Any) -> bool:
    """Whether `tensor` only stands for values, as it does under a compiler, a tracer or `vmap`."""
    if _is_compiling() or not isinstance(tensor, torch.Tensor):
        return True
    return bool(tensor.device.type == "meta" or torch._C._get_tracing_state() or _is_transformed(tensor))


def may_matter(mask: Any, break_id: str) -> bool:
    """Whether an element of `mask` may be set. The shim is noted if one is seen to be."""
    if is_opaque(mask):
        return True
    if not mask.any():
        return False
    effects.note(break_id)
    return True
