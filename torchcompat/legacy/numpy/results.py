"""Functions of numpy that give another value, type or shape than they did."""

from typing import Any

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy._lists import NotingList

_DOUBLE = {"e": np.float64, "f": np.float64, "F": np.complex128}


def isin(original: Function, *args: Any, **kwargs: Any) -> Any:
    """And `in1d`, where numpy still has it."""
    today = original(*args, **kwargs)
    if "kind" in kwargs or not (args[2] if args[2:] else kwargs.get("assume_unique")):
        return today
    answer = original(*args, **kwargs, kind="sort")
    if not np.array_equal(answer, today):
        effects.note("numpy-assume-unique")
    return answer


def setdiff1d(original: Function, ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    if not assume_unique:
        return original(ar1, ar2)
    values = np.ravel(ar1)
    return values[isin(np.isin, values, ar2, True, True)]


def in_double(original: Function, a: Any, *args: Any, **kwargs: Any) -> Any:
    a = np.asanyarray(a)
    if a.dtype.char in _DOUBLE and "out" not in kwargs:
        effects.note("numpy-2-results")
        a = a.astype(_DOUBLE[a.dtype.char])
    return original(a, *args, **kwargs)


def linspace(original: Function, start: Any, stop: Any, *args: Any, **kwargs: Any) -> Any:
    if any(isinstance(end, (np.float32, np.float16)) for end in (start, stop)) and not (
        np.ndim(start) or np.ndim(stop)
    ):
        effects.note("numpy-2-results")
        start, stop = np.float64(start), np.float64(stop)
    return original(start, stop, *args, **kwargs)


def unique(original: Function, ar: Any, return_index: Any = False, *args: Any, **kwargs: Any) -> Any:
    result = original(ar, return_index, *args, **kwargs)
    place = 2 if return_index else 1
    if not (args[0] if args else kwargs.get("return_inverse")) or result[place].ndim == 1:
        return result
    effects.note("numpy-2-results")
    return (*result[:place], result[place].ravel(), *result[place + 1 :])


def as_list(original: Function, *args: Any, **kwargs: Any) -> Any:
    result = original(*args, **kwargs)
    return NotingList(result, "numpy-2-results") if isinstance(result, tuple) else result


def reading_bytes(original: Function, *args: Any, **kwargs: Any) -> Any:
    dtype = args[1] if args[1:] else kwargs.get("dtype", float)
    if "encoding" in kwargs or not (dtype is None or kwargs.get("converters")):
        return original(*args, **kwargs)
    effects.note("numpy-2-results")
    return original(*args, **kwargs, encoding="bytes")


def solve(original: Function, a: Any, b: Any) -> Any:
    if not 1 < np.ndim(b) == np.ndim(a) - 1:
        return original(a, b)
    effects.note("numpy-2-results")
    return original(a, np.asanyarray(b)[..., None])[..., 0]


def real_if_possible(original: Function, a: Any) -> Any:
    result = original(a)
    values = result[0] if isinstance(result, tuple) else result
    if np.iscomplexobj(a) or values.imag.any():
        return result
    effects.note("numpy-real-eigenvalues")
    return result._make(part.real for part in result) if hasattr(result, "_make") else result.real


def issubdtype(original: Function, arg1: Any, arg2: Any) -> Any:
    today = original(arg1, arg2)
    if today or (isinstance(arg2, type) and issubclass(arg2, np.generic)):
        return today
    answer = original(arg1, np.dtype(arg2).type.__mro__[1])
    if answer:
        effects.note("numpy-subdtype")
    return answer
