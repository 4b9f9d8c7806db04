"""What stands for a tensor in `tensor[index]`, for the shims of index forms."""

from typing import Any

import torch

from torchcompat._typing import Function

_BASIC = frozenset((int, slice, type(None), type(...)))
_BOOL = getattr(torch, "bool", None)


def _is_ordinary(index: Any) -> bool:
    """Whether every release that takes this index reads it in the same way."""
    kind = type(index)
    if kind is tuple:
        return all(map(_is_ordinary, index))
    return kind in _BASIC or (kind is torch.Tensor and index.dtype is not torch.uint8)


class Items:
    """A subclass is the wrapper of a form, and overrides `read` or `write`.

    Only the outermost is made for an ordinary index that torch accepts, so more shims cost no more time.
    """

    __slots__ = ("_original", "tensor")

    def __init__(self, original: Function, tensor: Any) -> None:
        self._original = original
        self.tensor = tensor

    def __getitem__(self, index: Any) -> Any:
        if _is_ordinary(index):
            try:
                return self.tensor[index]
            except (IndexError, RuntimeError):
                pass  # it is raised again below if no shim helps
        return self.read(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if self.tensor.dtype is not _BOOL and _is_ordinary(index):
            try:
                self.tensor[index] = value
                return
            except (IndexError, RuntimeError):
                pass  # torch checks before it writes, and raises again below if no shim helps
        self.write(index, value)

    def read(self, index: Any) -> Any:
        inner = self._original(self.tensor)
        return inner.read(index) if isinstance(inner, Items) else inner[index]

    def write(self, index: Any, value: Any) -> None:
        inner = self._original(self.tensor)
        if isinstance(inner, Items):
            inner.write(index, value)
        else:
            inner[index] = value
