"""Questions that wrappers ask about their arguments."""

import atexit
import contextlib
import numbers
from typing import Any, Dict, Iterable, Tuple

import torch

from torchcompat import effects, frames

_PLAIN = (torch.Tensor, int, float, type(None), numbers.Real)  # the last is slow to ask
_BOOL = getattr(torch, "bool", None)
# Not subclasses, which may only stand for values. Code for torch 0.3 adds its `Variable`.
STOCK_CLASSES = {torch.Tensor}
MASK_TYPES = (torch.uint8, _BOOL)
INTEGERS = frozenset((torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64))


def are_plain(operands: Iterable[Any]) -> bool:
    """Whether torch does the operation. Any other object has operators of its own, and gets the tensor as it is."""
    for operand in operands:  # noqa: SIM110 - `all` takes twice as long
        if not isinstance(operand, _PLAIN):
            return False
    return True


def is_integer_tensor(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype in INTEGERS


def is_mask(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype is _BOOL


# Older torch lacks these checks, and the features that they detect.
_is_compiling = getattr(getattr(torch, "compiler", None), "is_compiling", lambda: False)
_is_transformed = getattr(getattr(torch._C, "_functorch", None), "is_functorch_wrapped_tensor", lambda tensor: False)


def is_opaque(tensor: Any) -> bool:
    """Whether `tensor` only stands for values, as it does under a compiler, a tracer or `vmap`."""
    if _is_compiling() or not isinstance(tensor, torch.Tensor):
        return True
    return bool(getattr(tensor, "is_meta", False) or torch._C._get_tracing_state() or _is_transformed(tensor))


def calling_line() -> Tuple[str, int]:
    """The file and line from which the shims were entered."""
    frame = frames.caller()
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)


def is_readable(tensor: Any) -> bool:
    """Whether its values can be read, and with no wait for a device."""
    return not is_opaque(tensor) and tensor.device.type == "cpu"


def may_matter(mask: Any, break_id: str) -> bool:
    """Whether an element of `mask` may be set. The shim is noted if one is: at once on the CPU, or else at exit."""
    if is_opaque(mask):
        return True
    if mask.device.type != "cpu":
        if type(mask) in STOCK_CLASSES:
            note_at_exit(mask.any(), break_id)
        return True
    if not mask.any():
        return False
    effects.note(break_id)
    return True


_unread: Dict[Tuple[str, Any], Any] = {}


def note_at_exit(flag: Any, break_id: str) -> None:
    """Note the shim if `flag` is true, without reading it now."""
    if not _unread:
        atexit.register(_read_flags)
    key = break_id, flag.device
    _unread[key] = _unread[key] | flag if key in _unread else flag


def _read_flags() -> None:
    while _unread:
        (break_id, _), flag = _unread.popitem()
        with contextlib.suppress(RuntimeError):  # the device may have failed, which the run has reported
            if flag.item():
                effects.note(break_id)
