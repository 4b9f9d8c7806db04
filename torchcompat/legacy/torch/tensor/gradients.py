"""Keeping and copying a tensor's `grad`."""

from typing import Any

from torchcompat import effects
from torchcompat._typing import Function


def retain_if_any(original: Function, tensor: Any) -> None:
    if tensor.requires_grad:
        original(tensor)
    else:
        effects.note("retain-grad")


def copy_without_gradient(original: Function, tensor: Any, memo: Any) -> Any:
    copy = original(tensor, memo)
    if copy.is_leaf and copy.grad is not None:
        effects.note("deepcopy-gradient")
        copy.grad = None
    return copy
