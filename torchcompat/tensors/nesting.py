"""Taking dicts, lists and tuples apart, and building others like them."""

import copy
from typing import Any, Callable, Dict, Mapping, Optional

import torch


def children(value: Any) -> Optional[Dict[Any, Any]]:
    """A container's items by key, field name or position. None for anything else."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (list, tuple)):
        return dict(zip(getattr(value, "_fields", range(len(value))), value))
    return None


def rebuild(like: Any, items: Dict[Any, Any]) -> Any:
    """A container of the same type as `like`. A mapping that is no dict becomes one."""
    if isinstance(like, dict):
        built = copy.copy(like)  # subclasses differ in what their constructors take
        for key, item in items.items():
            built[key] = item
        return built
    if isinstance(like, Mapping):
        return items
    if hasattr(like, "_fields"):
        return type(like)(*items.values())
    return type(like)(list(items.values()))


def map_tensors(function: Callable[[Any], Any], value: Any) -> Any:
    """`value` with `function` applied to each tensor in it."""
    if isinstance(value, torch.Tensor):
        return function(value)
    items = children(value)
    if items is None:
        return value
    return rebuild(value, {key: map_tensors(function, item) for key, item in items.items()})
