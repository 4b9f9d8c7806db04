"""Lists of uneven lengths, which numpy used to turn into arrays of objects."""

from typing import Any

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function


def convert(original: Function, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(*args, **kwargs)
    except ValueError as error:
        if "inhomogeneous shape" not in str(error):
            raise
        first_error = error
    # The second try is for a call that names a numeric dtype.
    for arrays_are_numbers in (False, True):
        converted = [_as_object_array(value, arrays_are_numbers) for value in (*args, *kwargs.values())]
        try:
            result = original(*converted[: len(args)], **dict(zip(kwargs, converted[len(args) :])))
        except (TypeError, ValueError):
            continue
        effects.note("numpy-ragged")
        return result
    raise first_error


def save(original: Function, file: Any, *args: Any, **kwargs: Any) -> Any:
    """Converts first: a failed try would leave half an archive in an open file."""
    return original(file, *map(_array_to_save, args), **{key: _array_to_save(kwargs[key]) for key in kwargs})


def _array_to_save(value: Any) -> Any:
    return convert(np.asanyarray, value) if isinstance(value, (list, tuple)) else value


def _as_object_array(value: Any, arrays_are_numbers: bool) -> Any:
    """Among numbers, a tensor of one item counted as a number, and so did such an array if numbers were asked for."""
    try:
        np.shape(value)
    except ValueError:
        objects = np.array(value, dtype=object)
    else:
        return value
    if not all(np.isscalar(leaf) or _is_one_number(leaf, arrays_are_numbers) for leaf in objects.flat):
        return objects
    return np.array([leaf if np.isscalar(leaf) else leaf.item() for leaf in objects.flat]).reshape(objects.shape)


def _is_one_number(leaf: Any, arrays_are_numbers: bool) -> bool:
    if isinstance(leaf, np.ndarray):
        return arrays_are_numbers and leaf.size == 1
    return hasattr(leaf, "numel") and leaf.numel() == 1
