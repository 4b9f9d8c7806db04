"""Loading arrays of objects that a run of this user saved."""

import os
from typing import Any, Iterable

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy._safe_pickle import own_files
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError, bookmark, is_path
from torchcompat.legacy.numpy.load import PlainArchive


def save(original: Function, file: Any, *args: Any, **kwargs: Any) -> Any:
    return _save(".npy", args[:1] or [kwargs.get("arr")], original, file, args, kwargs)


def save_archive(original: Function, file: Any, *args: Any, **kwargs: Any) -> Any:
    return _save(".npz", [*args, *kwargs.values()], original, file, args, kwargs)


def _save(suffix: str, values: Iterable[Any], original: Function, file: Any, args: Any, kwargs: Any) -> Any:
    if not any(map(_may_hold_objects, values)) or not (is_path(file) or hasattr(file, "flush")):
        return original(file, *args, **kwargs)
    if is_path(file) and not os.fsdecode(file).endswith(suffix):
        file = os.fsdecode(file) + suffix
    with own_files.recording(file) as recorder:
        return original(recorder, *args, **kwargs)


def _may_hold_objects(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return any(map(_may_hold_objects, value))
    if isinstance(value, (np.ndarray, np.generic)):
        return bool(value.dtype.hasobject)
    return not (isinstance(value, (str, bytes, int, float)) or hasattr(value, "__array__"))


def load(original: Function, file: Any, *args: Any, **kwargs: Any) -> Any:
    rewind = bookmark(file)
    try:
        loaded = original(file, *args, **kwargs)
    except UnsafePickleError:
        rewind()
        own = own_files.if_own(file)
        if own is None:
            raise
    else:
        # An archive would refuse a member only when that is asked for.
        if not isinstance(loaded, PlainArchive):
            return loaded
        rewind()
        own = own_files.if_own(file)
        if own is None:
            return loaded
        loaded.close()
    effects.note("own-arrays")
    return original(own, *args, **{**kwargs, "allow_pickle": True})
