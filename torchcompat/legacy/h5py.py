"""What h5py 2 had."""

import os
from typing import Any

import h5py
import numpy as np

from torchcompat import effects
from torchcompat._typing import Function


def _read_all(dataset: Any) -> Any:
    # Variable-length text came back as str, unless it was declared as bytes.
    is_text = h5py.check_dtype(vlen=dataset.dtype) is str
    return dataset.asstr()[()] if is_text else dataset[()]


value = property(_read_all)


def open_file(original: Function, self: Any, name: Any, *args: Any, **kwargs: Any) -> None:
    """With no mode, h5py opened a file for writing if it could, and else for reading."""
    if args or kwargs.get("mode") or not isinstance(name, (str, bytes, os.PathLike)):
        return original(self, name, *args, **kwargs)  # type: ignore[no-any-return]
    effects.note("h5py-file-mode")
    try:
        original(self, name, **{**kwargs, "mode": "a"})
    except OSError:
        original(self, name, **{**kwargs, "mode": "r"})


def item(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    found = original(self, *args, **kwargs)
    is_of_objects = isinstance(found, bytes) or getattr(found, "dtype", None) == "O"
    if not is_of_objects or h5py.check_dtype(vlen=self.dtype) is not str:
        return found
    effects.note("h5py-text")
    return found.decode() if isinstance(found, bytes) else np.frompyfunc(bytes.decode, 1, 1)(found)


def items(original: Function, self: Any) -> Any:
    if h5py.check_dtype(vlen=self.dtype) is not str:
        return original(self)
    effects.note("h5py-text")
    return iter(_read_all(self))
