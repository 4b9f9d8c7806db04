"""The type of a result where one operand is a scalar, which numpy 1 chose by the scalar's value.

Its rules: beside an array of its own kind or a higher one (bool, integer, inexact), a scalar counted as the smallest
type that held it. In all other cases a Python number counted as 64 bits wide. Giving the scalars the type that those
rules chose makes numpy 2 choose it too.
"""

from typing import Any, Optional, Sequence, Tuple

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy._signatures import innermost
from torchcompat.legacy.numpy._items import Items

_KINDS = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 2}
_PYTHON: Any = {bool: np.dtype(bool), int: np.dtype(np.int64), float: np.dtype(float), complex: np.dtype(complex)}
_NUMPY = (np.ndarray, np.generic)
_PLAIN_FLOATS = ("d", "f")
# These took the first type that held both operands, and in numpy's list int16 comes before uint16.
_SIGNED_FIRST = (
    "floordiv",
    "ifloordiv",
    "mod",
    "imod",
    "pow",
    "ipow",
    "power",
    "and_",
    "iand",
    "or_",
    "ior",
    "xor",
    "ixor",
)
_LARGEST = 65000  # any float array took a Python number up to this size without widening


def _old_type(operands: Sequence[Any], operation: Any = None) -> Optional[Any]:
    """None if there is no scalar, or if an operand is not numeric or is another library's."""
    arrays, scalars = [], []
    for operand in operands:
        dtype = operand.dtype if isinstance(operand, _NUMPY) else _PYTHON.get(type(operand))
        if dtype is None or dtype.kind not in _KINDS or (type(operand) is int and abs(operand) >= 2**63):
            return None
        if getattr(operand, "ndim", 0):
            arrays.append(dtype)
        else:
            scalars.append((operand, dtype))
    if not scalars:
        return None
    if not arrays or max(_KINDS[dtype.kind] for _, dtype in scalars) > max(_KINDS[dtype.kind] for dtype in arrays):
        return np.result_type(*arrays, *(dtype for _, dtype in scalars))
    result = np.result_type(*arrays)
    for value, _ in scalars:
        smallest = np.min_scalar_type(value)
        may_be_signed = result.kind != "u" or (
            smallest.itemsize > result.itemsize and _name(operation) in _SIGNED_FIRST
        )
        if smallest.kind == "u" and may_be_signed and value < 2 ** (8 * smallest.itemsize - 1):
            smallest = np.dtype(f"i{smallest.itemsize}")
        result = np.promote_types(result, smallest)
    return result


def _name(operation: Any) -> str:
    return getattr(innermost(operation), "__name__", "")


def _is_fast_power(operation: Function, base: Any, exponent: Any) -> bool:
    """`**` took these for a square, a root and so on, which kept the type even of an array without dimensions."""
    if type(base) is not np.ndarray or _name(operation) not in ("pow", "ipow"):
        return False
    return type(exponent) in (int, float) and exponent in ((-1, 0, 0.5, 1, 2) if base.dtype.kind == "f" else (2,))


def _cast(operands: Sequence[Any], dtype: Any) -> Tuple[Any, ...]:
    return tuple(each if getattr(each, "ndim", 0) else dtype.type(each) for each in operands)


def _promoted_as_before(operands: Sequence[Any], operation: Any = None) -> Optional[Tuple[Any, ...]]:
    """The operands with their scalars in the old type of the result. None if that is today's too."""
    dtype = _old_type(operands, operation)
    return None if dtype is None or dtype == np.result_type(*operands) else _cast(operands, dtype)


def _is_unchanged(array: Any, other: Any) -> bool:
    """A quick answer for the commonest operands."""
    if type(array) is not np.ndarray or not array.ndim:
        return False
    if type(other) is np.ndarray:
        return bool(other.ndim)
    return type(other) in (int, float) and array.dtype.char in _PLAIN_FLOATS and abs(other) < _LARGEST // 2


def _overflows(left: Any, right: Any) -> bool:
    """Whether one is a Python integer that the other's type cannot hold, which `widening` deals with."""
    number, other = (left, right) if type(left) is int else (right, left)
    if type(number) is not int or not isinstance(other, _NUMPY) or other.dtype.kind not in "iu":
        return False
    limits = np.iinfo(other.dtype)
    return not limits.min <= number <= limits.max


def _may_differ(left: Any, right: Any) -> bool:
    """By classes and dtypes alone. An array may have no dimensions, and is then a scalar."""
    dtypes = [each.dtype if isinstance(each, _NUMPY) else _PYTHON.get(type(each)) for each in (left, right)]
    if any(dtype is None or dtype.kind not in _KINDS for dtype in dtypes):
        return False
    return bool(dtypes[0] != dtypes[1] and any(dtype not in _PYTHON.values() for dtype in dtypes))


def _may_overflow(left: Any, right: Any) -> bool:
    return any(
        type(a) is int and isinstance(b, _NUMPY) and b.dtype.kind in "iu" for a, b in ((left, right), (right, left))
    )


@effects.only_if(_may_differ)
def operate(original: Function, *args: Any, **kwargs: Any) -> Any:
    if len(args) != 2 or kwargs or _is_unchanged(*args) or _is_unchanged(args[1], args[0]):
        return original(*args, **kwargs)
    operands = _promoted_as_before(args, original)
    if operands is None or _overflows(*args) or _is_fast_power(original, *args):
        return original(*args)
    effects.note("numpy-promotion")
    return original(*operands)


@effects.only_if(_may_differ)
def compare(original: Function, left: Any, right: Any) -> Any:
    """The result changes only where the scalar was rounded to a narrower float, so report only then."""
    today = original(left, right)
    if _is_unchanged(left, right) or _is_unchanged(right, left):
        return today
    operands = _promoted_as_before((left, right))
    if operands is None:
        return today
    answer = original(*operands)
    if not np.array_equal(answer, today):
        effects.note("numpy-promotion")
    return answer


def where(original: Function, *args: Any) -> Any:
    operands = _promoted_as_before(args[1:]) if len(args) == 3 else None
    if operands is None:
        return original(*args)
    effects.note("numpy-promotion")
    return original(args[0], *operands)


def clip(original: Function, *args: Any, **kwargs: Any) -> Any:
    named = [name for name in ("a_min", "a_max", "min", "max") if kwargs.get(name) is not None]
    given = [each for each in (*args, *map(kwargs.get, named)) if each is not None]
    is_plain = 0 < len(args) <= 3 and isinstance(args[0], _NUMPY) and not {"out", "dtype"} & set(kwargs)
    operands = _promoted_as_before(given) if is_plain else None
    if operands is None:
        return original(*args, **kwargs)
    effects.note("numpy-promotion")
    cast = iter(operands)
    args = tuple(None if each is None else next(cast) for each in args)
    return original(*args, **{**kwargs, **dict(zip(named, cast))})


def clip_in_own_type(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Bounds that were numbers of the array's kind, or of a lower one, took the array's type."""
    result = original(*args, **kwargs)
    array = args[0] if args else kwargs.get("a")
    if not isinstance(array, _NUMPY) or len(args) > 3 or "out" in kwargs or "dtype" in kwargs:
        return result
    bounds = [each for each in (*args[1:], *map(kwargs.get, ("a_min", "a_max", "min", "max"))) if each is not None]
    dtype = getattr(result, "dtype", array.dtype)
    is_widened = dtype != array.dtype and _KINDS.get(dtype.kind) == _KINDS.get(array.dtype.kind) and dtype.kind != "c"
    if not is_widened or any(map(np.ndim, bounds)):
        return result
    effects.note("numpy-clip-type")
    return result.astype(array.dtype)


@effects.only_if(_may_overflow)
def widening(original: Function, *args: Any, **kwargs: Any) -> Any:
    """An operator, a function of two operands, or `where`."""
    try:
        return original(*args, **kwargs)
    except OverflowError:
        dtype = _old_type(args[-2:], original)
        if dtype is None:
            raise
    effects.note("numpy-scalar-overflow")
    return original(*args[:-2], *_cast(args[-2:], dtype), **kwargs)


def _cast_with_overflow(error: OverflowError, values: Any, dtype: Any) -> Any:
    wide = np.asarray(values)
    if "out of bounds for" not in str(error) or wide.dtype.kind != "i" or dtype is None:
        raise error
    effects.note("numpy-scalar-overflow")
    return wide.astype(dtype)


def wrapping(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`array` and `asarray`."""
    try:
        return original(*args, **kwargs)
    except OverflowError as error:
        if not args:
            raise
        values = _cast_with_overflow(error, args[0], args[1] if args[1:] else kwargs.get("dtype"))
    return original(values, *args[1:], **kwargs)


def full(original: Function, shape: Any, fill_value: Any, dtype: Any = None, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(shape, fill_value, dtype, *args, **kwargs)
    except OverflowError as error:
        return original(shape, _cast_with_overflow(error, fill_value, dtype), dtype, *args, **kwargs)


class _Wrapping(Items):
    __slots__ = ()

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            self.array[index] = value
        except OverflowError as error:
            self.array[index] = _cast_with_overflow(error, value, self.dtype)


def wrapping_items(original: Function, array: Any) -> Any:
    return _Wrapping(original(array)) if array.dtype.kind in "iu" else original(array)
