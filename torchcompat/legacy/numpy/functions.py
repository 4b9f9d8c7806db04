"""numpy's functions and methods that are gone, or that accept fewer kinds of argument than they did."""

import math as math
import operator
import warnings as warnings
from typing import Any, Optional

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function

NINF = -np.inf
NZERO = -0.0
PZERO = 0.0

sctypes = {
    "int": [np.int8, np.int16, np.int32, np.int64],
    "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
    "float": [np.float16, np.float32, np.float64, np.longdouble],
    "complex": [np.complex64, np.complex128, np.clongdouble],
    "others": [bool, object, bytes, str, np.void],
}


def asscalar(a: Any) -> Any:
    return a.item()


def alen(a: Any) -> int:
    try:
        return len(a)
    except TypeError:
        return 1


def asfarray(a: Any, dtype: Any = np.float64) -> Any:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else np.float64)


def msort(a: Any) -> Any:
    return np.sort(a, axis=0)


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False, *, kind: Any = None) -> Any:
    # With repeats, `assume_unique` makes the answer depend on the method, and the lookup table came later.
    return np.isin(ar1, ar2, assume_unique, invert, kind=kind or ("sort" if assume_unique else None)).ravel()


def obj2sctype(rep: Any, default: Any = None) -> Any:
    if isinstance(rep, type) and issubclass(rep, np.generic):
        return rep
    try:
        return (rep.dtype if isinstance(rep, np.ndarray) else np.dtype(rep)).type
    except TypeError:
        return default


def issubsctype(arg1: Any, arg2: Any) -> bool:
    return issubclass(obj2sctype(arg1), obj2sctype(arg2))


class _Casts:
    def __getitem__(self, dtype: Any) -> Function:
        return lambda values: np.asarray(values).astype(dtype)


cast = _Casts()


def tostring(_: Optional[Function], self: Any, *args: Any, **kwargs: Any) -> Any:
    effects.note("numpy-bytes")
    return self.tobytes(*args, **kwargs)


def fromstring(original: Function, string: Any, dtype: Any = float, count: int = -1, sep: str = "", **rest: Any) -> Any:
    if sep:
        return original(string, dtype, count, sep=sep, **rest)
    effects.note("numpy-bytes")
    return np.frombuffer(string.encode() if isinstance(string, str) else string, dtype, count, **rest).copy()


def ptp(_: Optional[Function], self: Any, *args: Any, **kwargs: Any) -> Any:
    effects.note("numpy-methods")
    return np.ptp(self, *args, **kwargs)


def newbyteorder(_: Optional[Function], self: Any, order: str = "S") -> Any:
    effects.note("numpy-methods")
    return self.byteswap() if np.isscalar(self) else self.view(self.dtype.newbyteorder(order))


def itemset(_: Optional[Function], self: Any, *args: Any) -> None:
    effects.note("numpy-methods")
    *place, value = args
    index = place[0] if len(place) == 1 else tuple(place)
    if isinstance(index, tuple) and len(index) == 1:
        index = index[0]
    if not place and self.size != 1:
        raise ValueError("itemset needs an index for an array of more than one item")
    if place and isinstance(index, tuple):
        self[index] = value
    else:
        self.flat[index if place else 0] = value


def with_float_count(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`linspace` and the like truncated `num`."""
    if "num" in kwargs:
        kwargs["num"] = _count(kwargs["num"])
    elif len(args) > 2:
        args = (*args[:2], _count(args[2]), *args[3:])
    return original(*args, **kwargs)


def _count(number: Any) -> int:
    try:
        return operator.index(number)
    except TypeError:
        effects.note("numpy-float-count")
        return int(number)


def copy_if_needed(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`copy=False` copied where it had to; now it raises."""
    try:
        return original(*args, **kwargs)
    except ValueError as error:
        if "Unable to avoid copy" not in str(error):
            raise
    effects.note("numpy-copy-false")
    return original(*args, **{**kwargs, "copy": None})


def stack_iterable(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`stack` and the like took generators, `map` objects and a dictionary's values."""
    args += tuple(kwargs.pop(name) for name in ("arrays", "tup") if name in kwargs)
    if args and not hasattr(args[0], "__getitem__") and hasattr(args[0], "__iter__"):
        effects.note("numpy-stack-iterable")
        args = (list(args[0]), *args[1:])
    return original(*args, **kwargs)


def with_old_keywords(original: Function, *args: Any, **kwargs: Any) -> Any:
    for old, new in (("normed", "density"), ("newshape", "shape"), ("interpolation", "method")):
        if old not in kwargs:
            continue
        try:
            return original(*args, **kwargs)
        except TypeError as error:
            if old not in str(error) and f"'{new}'" not in str(error):
                raise
        effects.note("numpy-keywords")
        value = kwargs.pop(old)
        kwargs.setdefault(new, value)
    return original(*args, **kwargs)


def histogram(original: Function, *args: Any, **kwargs: Any) -> Any:
    """In one dimension `normed` divided every count by the same sum, which is no density if the bins are uneven."""
    if len(args) > 5:  # `normed` stood where `density` does; the two agree on even bins
        args, kwargs = args[:3], {**kwargs, **dict(zip(("normed", "weights", "density"), args[3:]))}
    if "normed" not in kwargs:
        return original(*args, **kwargs)
    effects.note("numpy-keywords")
    normed = kwargs.pop("normed")
    counts, edges = original(*args, **kwargs)
    if normed and kwargs.get("density") is None:
        counts = counts / (counts * np.diff(edges).astype(float)).sum()
    return counts, edges


def corrcoef(original: Function, *args: Any, **kwargs: Any) -> Any:
    kept = {name: value for name, value in kwargs.items() if name not in ("bias", "ddof")}
    if args[3:] or len(kept) < len(kwargs):
        effects.note("numpy-keywords")
    return original(*args[:3], **kept)
