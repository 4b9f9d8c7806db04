"""numpy's part of the unpickler.

numpy trusts a pickle: `ndarray` takes raw bytes for object pointers, and a dtype believes whatever its state says of
its size and contents. So files get checked stand-ins, and dtypes are made again through the public constructor.
"""

import functools
import operator
from typing import Any, NoReturn

import numpy as np

from torchcompat.legacy._safe_pickle.errors import UnsafePickleError

_ALIGNED_STRUCT = 0x80


def numpy_global(module: str, name: str) -> Any:
    """The stand-in for a global of numpy's, or None if it is not allowed."""
    path = f"{module}.{name}".replace("numpy._core.", "numpy.core.")
    if path in _STAND_INS:
        return _STAND_INS[path]
    value = vars(np).get(name) if module == "numpy" else None
    return value if isinstance(value, type) and issubclass(value, (np.number, np.bool_)) else None


def set_numpy_state(instance: Any, state: Any) -> Any:
    if isinstance(instance, np.dtype):
        return _described_dtype(instance, *state)
    if type(instance) is not np.ndarray or instance.size:
        raise UnsafePickleError("a change to a finished numpy value")
    shape, dtype, _, items = state[-4:]
    if dtype.hasobject and len(items) != functools.reduce(operator.mul, map(int, shape), 1):
        raise UnsafePickleError("an object array with items missing")
    instance.__setstate__(state)
    return instance


def _described_dtype(blank: Any, _: int, order: str, subarray: Any, names: Any, fields: Any, *rest: Any) -> Any:
    if subarray is not None:
        return np.dtype(tuple(subarray))
    if names is not None:
        size, _, flags = rest[:3]
        formats, offsets, titles = ([(*fields[name], None)[i] for name in names] for i in range(3))
        layout = {"names": names, "formats": formats, "offsets": offsets, "titles": titles, "itemsize": size}
        return np.dtype(layout, align=bool(flags & _ALIGNED_STRUCT))
    if blank.kind in "mM":
        unit, count = rest[3][1][:2]
        unit = unit.decode() if isinstance(unit, bytes) else unit
        blank = blank if unit == "generic" else np.dtype(f"{blank.kind}8[{count}{unit}]")
    return blank if order in ("|", np.dtype("i4").str[0]) else blank.newbyteorder(order)


def _ndarray(*_: Any) -> NoReturn:
    """Honest files only pass the class to `_reconstruct`."""
    raise UnsafePickleError("a call of numpy.ndarray")


def _reconstruct(*_: Any) -> Any:
    return np.empty(0, "b")


def _dtype(code: Any, *_: Any) -> Any:
    return np.dtype(code)


def _scalar(dtype: Any, data: Any) -> Any:
    if dtype.hasobject:
        raise UnsafePickleError("a numpy scalar that holds objects")
    if not dtype.itemsize:
        return dtype.type()
    return _from_buffer(data.encode("latin1") if isinstance(data, str) else data, dtype, (), "C")[()]


def _from_buffer(data: Any, dtype: Any, shape: Any, order: str, axis_order: Any = None) -> Any:
    # The copy keeps the file from resizing the memory under the array.
    array = np.frombuffer(bytearray(data), dtype)
    return array.reshape(shape, order=order) if axis_order is None else array.reshape(shape).transpose(axis_order)


_STAND_INS = {
    "numpy.ndarray": _ndarray,
    # What `imageio.imread` returns. Its metadata is never pickled, so a plain array holds all that was saved.
    "imageio.core.util.Array": _ndarray,
    "imageio.core.util.Image": _ndarray,
    "numpy.dtype": _dtype,
    "numpy.core.multiarray._reconstruct": _reconstruct,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _from_buffer,
}
