"""Python 2's division, rounding and random numbers."""

import builtins
import decimal
import functools
import math
import operator
import sys
from types import ModuleType
from typing import Any, Optional

from torchcompat import effects, frames
from torchcompat._typing import Function
from torchcompat.folders import is_installed

_EXACT = decimal.Context(prec=1000, rounding=decimal.ROUND_HALF_UP)  # any float has fewer digits
_SCALED = 2**53  # a wider range was drawn from bits
_MASK = 2**64 - 1


def div(left: Any, right: Any) -> bool:
    """Whether `/` rounded down for these operands."""
    if _is_integer(left) and _is_integer(right):
        effects.note("python2-division")
        return True
    return False


def dividing(divide: Function) -> Function:
    return functools.partial(_divide, divide)


def _divide(divide: Function, left: Any, right: Any, *args: Any, **kwargs: Any) -> Any:
    numpy = sys.modules["numpy"]
    sides = (numpy.asarray(side) if isinstance(side, (list, tuple)) else side for side in (left, right))
    return (numpy.floor_divide if div(*sides) else divide)(left, right, *args, **kwargs)


def _is_integer(value: Any) -> bool:
    """pandas and scipy's sparse matrices never rounded down, and tensors have a record of their own."""
    if isinstance(value, (int, float)):
        return isinstance(value, int)
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic)) and value.dtype.kind in "biu"


def round(number: Any, ndigits: int = 0) -> float:
    value, digits = math.ldexp(number, 0), operator.index(ndigits)  # `float` would take text too
    if not math.isfinite(value) or digits > 400:
        return value
    rounded = float(decimal.Decimal(value).quantize(decimal.Decimal((0, (1,), -digits)), context=_EXACT))
    if rounded != builtins.round(value, digits):
        effects.note("python2-round")
    return rounded


def giving_float(function: Function) -> Function:
    return functools.partial(_as_float, function)


def _as_float(function: Function, number: Any) -> float:
    effects.note("python2-round")
    return math.copysign(function(number), number) if math.isfinite(number) else float(number)


def scale_draws(random: ModuleType) -> None:
    """`randrange`, `choice`, `shuffle` and `sample` are as they were, but for this method that they all call."""
    last: Optional[int] = None

    def _randbelow(generator: Any, bound: int) -> int:
        nonlocal last
        # A shuffle counts down, and is noted once. Libraries draw from generators of their own as they are imported.
        if bound + 1 != last and (generator is random._inst or _is_drawn_by_project()):
            effects.note("python2-random")
        last = bound
        if bound < _SCALED:
            return int(generator.random() * bound)
        bits = int(1.00001 + math.log(bound - 1, 2.0))
        return next(drawn for drawn in iter(lambda: int(generator.getrandbits(bits)), None) if drawn < bound)

    random.Random._randbelow = _randbelow


def _is_drawn_by_project() -> bool:
    frame = frames.caller(lambda frame: frames.package_of(frame) != "random")
    return frame is not None and not is_installed(frame.f_code.co_filename)


def seed(value: Any) -> Any:
    """Python 2's hash of a string or a fraction, which is what it seeded with."""
    if isinstance(value, str):
        codes = list(map(ord, value))
        total = functools.reduce(lambda total, code: (1000003 * total ^ code) & _MASK, codes, sum(codes[:1]) << 7)
        return total ^ len(codes)
    if isinstance(value, float) and value % 1 > 0:
        fraction, exponent = math.frexp(value)
        rest, high = math.modf(fraction * 2**31)
        return (int(high) + int(rest * 2**31) + (exponent << 15)) & _MASK
    return value
