"""Irregular arguments that numpy accepted, and now refuses."""

import contextlib
import os
import sys
from typing import Any

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function

_UNIT_SEPARATOR = "\x1f"


class _Unequal:
    def __eq__(self, other: object) -> bool:
        return False


def comparable(original: Function, array: Any) -> Any:
    if array.shape[-1:] in ((), (0,), (1,)):  # these can be broadcast with an empty list
        return original(array)
    effects.note("numpy-unequal-shapes")
    return _Unequal()


def set_printoptions(original: Function, precision: Any = None, threshold: Any = None, *args: Any, **rest: Any) -> Any:
    if threshold == "nan" or threshold != threshold:
        effects.note("numpy-print-threshold")
        threshold = sys.maxsize
    return original(precision, threshold, *args, **rest)


def expand_dims(original: Function, a: Any, axis: Any) -> Any:
    try:
        return original(a, axis)
    except IndexError:
        if not isinstance(axis, int) or axis < 0:
            raise
    effects.note("numpy-loose-indices")
    return original(a, -1)


def delete(original: Function, arr: Any, obj: Any, axis: Any = None) -> Any:
    try:
        return original(arr, obj, axis)
    except IndexError:
        if not np.ndim(obj) or np.asarray(obj).dtype.kind not in "iuf" or (np.asarray(obj) < 0).any():
            raise
    effects.note("numpy-loose-indices")
    indices = np.asarray(obj).astype(np.intp)
    return original(arr, indices[indices < np.size(arr, axis)], axis)


def loadtxt(original: Function, fname: Any, dtype: Any = float, *args: Any, **kwargs: Any) -> Any:
    kwargs.update(zip(("comments", "delimiter"), args))
    delimiter, comments = kwargs.pop("delimiter", None), kwargs.pop("comments", "#")
    if not (isinstance(delimiter, str) and (len(delimiter) > 1 or delimiter == "\n")):
        return original(fname, dtype, comments, delimiter, *args[2:], **kwargs)
    effects.note("numpy-text-delimiter")
    with contextlib.ExitStack() as stack:
        if isinstance(fname, (str, os.PathLike)):
            opener = np.lib.npyio.DataSource(os.curdir)  # as numpy opens it, compressed or not
            fname = stack.enter_context(opener.open(os.fspath(fname), "rt", encoding=kwargs.get("encoding")))
        lines = (line.decode("latin-1") if isinstance(line, bytes) else line for line in fname)
        split = (line.rstrip("\r\n").replace(delimiter, _UNIT_SEPARATOR) for line in lines)
        return original(split, dtype, comments, _UNIT_SEPARATOR, *args[2:], **kwargs)


def cross(
    original: Function, a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: Any = None
) -> Any:
    if axis is not None:
        axisa = axisb = axisc = axis
    vectors = np.moveaxis(np.asarray(a), axisa, -1), np.moveaxis(np.asarray(b), axisb, -1)
    is_flat = [each.shape[-1] == 2 for each in vectors]
    if not any(is_flat):
        return original(a, b, axisa, axisb, axisc)
    effects.note("numpy-cross-2d")
    spatial = [np.insert(each, 2, 0, axis=-1) if flat else each for each, flat in zip(vectors, is_flat)]
    return original(*spatial)[..., 2] if all(is_flat) else original(*spatial, axisc=axisc)
