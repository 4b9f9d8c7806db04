"""Asking for the gradient of a tensor that has none."""

from typing import Any

from torchcompat import effects
from torchcompat._typing import Function


def retain_if_any(original: Function, tensor: Any) -> None:
    if tensor.requires_grad:
        original(tensor)
    else:
        effects.note("retain-grad")
