"""A list as an index, which numpy read as a tuple if it held more than numbers."""

from typing import Any

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.numpy._items import Items

_MAX_DIMS = 32
_SLICING = (slice, type(None), type(...))


def _is_list_with(index: Any, kinds: Any) -> bool:
    return isinstance(index, list) and len(index) < _MAX_DIMS and any(isinstance(item, kinds) for item in index)


class _BySlices(Items):
    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        return self.array[self.old_index(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.array[self.old_index(index)] = value

    def old_index(self, index: Any) -> Any:
        if not _is_list_with(index, _SLICING):
            return index
        effects.note("numpy-slice-list")
        return tuple(index)


class _BySequences(_BySlices):
    __slots__ = ()

    def old_index(self, index: Any) -> Any:
        # Old numpy refused more items than axes, so such code was written for today's meaning.
        if (
            not _is_list_with(index, (list, tuple, range, np.ndarray))
            or _is_list_with(index, _SLICING)
            or len(index) > self.ndim
        ):
            return index
        effects.note("numpy-list-index")
        return tuple(index)


def by_slices(original: Function, array: Any) -> Any:
    return _BySlices(original(array))


def by_sequences(original: Function, array: Any) -> Any:
    return _BySequences(original(array))
