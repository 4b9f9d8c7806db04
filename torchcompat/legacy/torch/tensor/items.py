"""Indices and assigned values that old torch read in another way."""

import sys
from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch.tensor._items import Items


def _is_array(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))


class ByPositions(Items):
    """Only a tensor could be a mask."""

    def read(self, index: Any) -> Any:
        return super().read(_as_positions(index))

    def write(self, index: Any, value: Any) -> None:
        super().write(_as_positions(index), value)


def _as_positions(index: Any) -> Any:
    if type(index) is tuple:
        return tuple(map(_as_positions, index))
    if _is_array(index) and index.dtype == "uint8":
        effects.note("sequence-index")
        return index.astype("int64")
    if type(index) is list and index and all(type(item) is bool for item in index):
        effects.note("sequence-index")
        return list(map(int, index))
    return index


class ByRows(Items):
    """A short sequence of sequences was taken for a tuple of indices, and so was an array."""

    def read(self, index: Any) -> Any:
        return super().read(self._as_rows(index))

    def write(self, index: Any, value: Any) -> None:
        super().write(self._as_rows(index), value)

    def _as_rows(self, index: Any) -> Any:
        # With more rows than the tensor has dimensions, old torch raised or did what it does today.
        if _is_array(index) and index.ndim > 1 and index.dtype.kind == "i" and 0 < len(index) <= self.tensor.dim():
            effects.note("array-index")
            return tuple(index)
        return index


class Casting(Items):
    def write(self, index: Any, value: Any) -> None:
        try:
            return super().write(index, value)
        except RuntimeError:
            if not (isinstance(value, torch.Tensor) and value.numel() == 1 and value.dtype != self.tensor.dtype):
                raise
        super().write(index, value.to(self.tensor.dtype))
        effects.note("assigned-dtype")
        return None


def scatter_number(original: Function, *args: Any, **kwargs: Any) -> Any:
    if len(args) == 4 and isinstance(args[3], torch.Tensor) and not args[3].dim() and args[2].dim():
        effects.note("scatter-scalar")
        args = (*args[:3], args[3].to(args[0]).expand_as(args[2]))
    return original(*args, **kwargs)
