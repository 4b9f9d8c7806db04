"""numpy's part of the unpickler.

numpy trusts a pickle: `ndarray` takes raw bytes for object pointers, and a dtype believes whatever its state says of
its size and contents. So files get checked stand-ins, and dtypes are made again through the public constructor.
"""

import functools
import operator
from typing import Any, NoReturn

import numpy as np

from torchcompat.legacy._safe_pickle import generators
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
    if type(instance) is np.random.RandomState:
        return generators.set_random_state(instance, state)
    if type(instance) not in (np.ndarray, np.matrix, np.recarray, np.ma.MaskedArray) or instance.size:
        raise UnsafePickleError("a change to a finished numpy value")
    if type(instance) is np.ma.MaskedArray:
        return _masked_array(type(instance.data), *state)
    shape, dtype, _, items = state[-4:]
    if dtype.hasobject and len(items) != functools.reduce(operator.mul, map(int, shape), 1):
        raise UnsafePickleError("an object array with items missing")
    instance.__setstate__(state)
    return instance


def _masked_array(base: Any, _: int, shape: Any, dtype: Any, is_fortran: bool, items: Any, mask: Any, fill: Any) -> Any:
    data = set_numpy_state(np.empty(0, "b"), (1, shape, dtype, is_fortran, items))
    mask = set_numpy_state(np.empty(0, "b"), (1, shape, np.ma.make_mask_descr(dtype), is_fortran, mask))
    return np.ma.MaskedArray(data.view(base), mask, fill_value=fill)


def _described_dtype(blank: Any, _: int, order: str, subarray: Any, names: Any, fields: Any, *rest: Any) -> Any:
    if subarray is not None:
        return np.dtype(tuple(subarray))
    if names is not None:
        size, _, flags = rest[:3]
        formats, offsets, titles = ([(*fields[name], None)[i] for name in names] for i in range(3))
        layout = {"names": names, "formats": formats, "offsets": offsets, "titles": titles, "itemsize": size}
        struct = np.dtype(layout, align=bool(flags & _ALIGNED_STRUCT))
        return np.dtype((np.record, struct)) if blank.type is np.record else struct
    if blank.kind in "mM":
        unit, count = rest[3][1][:2]
        unit = unit.decode() if isinstance(unit, bytes) else unit
        blank = blank if unit == "generic" else np.dtype(f"{blank.kind}8[{count}{unit}]")
    return blank if order in ("|", np.dtype("i4").str[0]) else blank.newbyteorder(order)


def _ndarray(*_: Any) -> NoReturn:
    """Honest files only pass the class to `_reconstruct`."""
    raise UnsafePickleError("a call of numpy.ndarray")


def _matrix(*_: Any) -> NoReturn:
    raise UnsafePickleError("a call of numpy.matrix")


def _recarray(*_: Any) -> NoReturn:
    raise UnsafePickleError("a call of numpy.recarray")


def _record(*_: Any) -> NoReturn:
    raise UnsafePickleError("a call of numpy.record")


def _reconstruct(stand_in: Any, *_: Any) -> Any:
    return np.empty(0, "b").view({_matrix: np.matrix, _recarray: np.recarray}.get(stand_in, np.ndarray))


def _reconstruct_masked(_: Any, base: Any, *rest: Any) -> Any:
    return np.ma.MaskedArray(_reconstruct(base))


def _masked() -> Any:
    return np.ma.masked


def _dtype(code: Any, *_: Any) -> Any:
    return np.dtype(np.record if code is _record else code)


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
    "numpy.matrix": _matrix,
    "numpy.matrixlib.defmatrix.matrix": _matrix,
    **{f"{module}.recarray": _recarray for module in ("numpy", "numpy.rec", "numpy.core.records")},
    **{f"{module}.record": _record for module in ("numpy", "numpy.core.records")},
    **{f"{module}.MaskedArray": _ndarray for module in ("numpy.ma", "numpy.ma.core")},
    "numpy.ma.core._mareconstruct": _reconstruct_masked,
    "numpy.ma.core.MaskedConstant": _masked,
    "numpy.dtype": _dtype,
    "numpy.core.multiarray._reconstruct": _reconstruct,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _from_buffer,
    **generators.STAND_INS,
}
