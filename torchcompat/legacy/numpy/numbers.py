"""Arrays of one item used as scalars, and `sum` of a generator."""

from types import GeneratorType
from typing import Any

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.numpy._items import Items


def _has_one_item(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 0 and value.size == 1


def _item(array: Any) -> Any:
    return np.asarray(array).ravel()[0]


def as_number(original: Function, value: Any) -> Any:
    if not _has_one_item(value) or np.ma.isMaskedArray(value):  # those convert themselves
        return original(value)
    effects.note("numpy-array-as-number")
    return _item(value)


def with_numbers(original: Function, *args: Any, **kwargs: Any) -> Any:
    if any(map(_has_one_item, args)):
        effects.note("numpy-array-as-number")
        args = tuple(_item(each) if _has_one_item(each) else each for each in args)
    return original(*args, **kwargs)


class _ElementAssignment(Items):
    __slots__ = ()

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            self.array[index] = value
        except (TypeError, ValueError):
            if not _has_one_item(value):
                raise
            self.array[index] = _item(value)
            effects.note("numpy-array-as-number")


class _ListAssignment(Items):
    __slots__ = ()

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            self.array[index] = value
        except ValueError:
            if not (isinstance(value, (list, tuple)) and any(map(_has_one_item, value))):
                raise
            self.array[index] = [_item(each) if _has_one_item(each) else each for each in value]
            effects.note("numpy-list-of-items")


def assign_element(original: Function, array: Any) -> Any:
    return _ElementAssignment(original(array))


def assign_list(original: Function, array: Any) -> Any:
    return _ListAssignment(original(array))


def sum_generator(original: Function, *args: Any, **kwargs: Any) -> Any:
    if not (args and isinstance(args[0], GeneratorType)):
        return original(*args, **kwargs)
    effects.note("numpy-sum-generator")
    total, out = sum(args[0]), args[3] if len(args) > 3 else kwargs.get("out")
    if out is None:
        return total
    out[...] = total
    return out
