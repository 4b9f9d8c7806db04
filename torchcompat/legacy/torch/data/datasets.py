"""Data sets with their old arguments and their items fetched one by one, and a loader that lets go of its own."""

import sys
from types import ModuleType
from typing import Any

from torchcompat import effects
from torchcompat._typing import Function


def set_any_part(original: Function, self: Any, name: str, value: Any) -> None:
    try:
        original(self, name, value)
    except ValueError as error:
        if name not in ("dataset", "batch_sampler") or "should not be set after" not in str(error):
            raise
        effects.note("loader-dataset")
        object.__setattr__(self, name, value)


class _OneByOne:
    """Takes the place of `Subset.__getitems__`. A loader that finds None there fetches item by item."""

    def __init__(self, subset: Any) -> None:
        self._subset = subset

    def __get__(self, instance: Any, owner: Any) -> Any:
        if instance is None:
            return self if owner is self._subset else None  # so torch takes a subclass to have seen to it
        asker = sys._getframe(1).f_code.co_name
        if owner.__getitem__ is not self._subset.__getitem__ or asker in ("__getattr__", "__getattribute__"):
            effects.note("subset-items")
        return None


def fetch_one_by_one(module: ModuleType) -> None:
    module.Subset.__getitems__ = _OneByOne(module.Subset)


def init_by_names(original: Function, self: Any, *tensors: Any, **kwargs: Any) -> None:
    named = [kwargs.pop(name) for name in ("data_tensor", "target_tensor") if name in kwargs]
    if named:
        effects.note("tensor-dataset")
    original(self, *tensors, *named, **kwargs)


data_tensor = property(lambda dataset: dataset.tensors[0])
target_tensor = property(lambda dataset: dataset.tensors[1])
