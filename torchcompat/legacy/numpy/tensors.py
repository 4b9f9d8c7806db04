"""Lists of torch's tensors, in which numpy took each tensor of one element for a number or an object."""

import sys
from typing import Any, List

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function


def _is_tensor(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def _map(function: Function, data: Any) -> Any:
    return [_map(function, item) for item in data] if type(data) in (list, tuple) else function(data)


def keep_as_objects(original: Function, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(*args, **kwargs)
    except RuntimeError as error:
        if "Can't call numpy() on" not in str(error):
            raise
        converted = [_objects(value) if type(value) in (list, tuple) else value for value in args]
        if any(value is NotImplemented or _is_tensor(value) for value in converted):
            raise
    effects.note("numpy-of-losses")
    return original(*converted, **kwargs)


def _objects(data: Any) -> Any:
    """An array that holds the tensors themselves, with their gradients. NotImplemented if one has more elements."""
    items: List[Any] = []
    shape = np.shape(_map(items.append, data))
    if any(_is_tensor(item) and item.numel() != 1 for item in items):
        return NotImplemented
    objects = np.empty(len(items), object)
    for position, item in enumerate(items):
        objects[position] = item
    return objects.reshape(shape)


def take_as_numbers(original: Function, *args: Any, **kwargs: Any) -> Any:
    first = data = args[0] if args else None
    while type(first) in (list, tuple) and first:
        first = first[0]
    if first is data or not _is_one_element(first):
        return original(*args, **kwargs)
    effects.note("numpy-of-vectors")
    return original(_map(lambda item: item.reshape(()) if _is_one_element(item) else item, data), *args[1:], **kwargs)


def _is_one_element(value: Any) -> bool:
    return _is_tensor(value) and value.dim() > 0 and value.numel() == 1


def mask_as_bytes(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Of torch's `mask-arithmetic`, and here so that numpy alone imports no torch."""
    if args and _is_tensor(args[0]) and str(args[0].dtype) == "torch.bool":
        effects.note("mask-arithmetic")
        return original(args[0].byte(), *args[1:], **kwargs)
    return original(*args, **kwargs)
