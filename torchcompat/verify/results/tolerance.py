"""How far rounding can move a result. `drift` is the largest relative gap in the traces' outputs and losses."""

import math
from typing import Any, NamedTuple, Sequence

from torchcompat.trace.gaps import ROUNDING

MARGIN = 10  # times the measured drift

_FLOAT32 = 2.0**-23
_TINY = 1e-6  # such as the error of a gradient check, which is all rounding
_LEAST_CHANCE = 1e-4  # of a last digit that rounding has flipped
_COARSE = 1e-2  # a digit worth more than this share of its number is never taken to have flipped by chance
_STRAY_PIXELS, _SMALLEST_IMAGE = 2, 784  # a count that small is chance, and follows no rate
_ONE_ELEMENT = 100  # times what the whole array may differ by


class Number(NamedTuple):
    value: float
    step: float  # of its last printed digit; 0 for a whole number
    is_scientific: bool = False


def numbers_differ(one: Number, other: Number, moved: float, drift: float, scale: float = 0) -> bool:
    """`moved` is what the reference's other runs have done to it, and `scale` the size of the array that it is in."""
    if repr(one.value) == repr(other.value):
        return False
    gap, size = abs(one.value - other.value), max(abs(one.value), abs(other.value))
    if not math.isfinite(gap):
        return True
    if not (one.step or other.step):
        return gap > MARGIN * max(moved, drift * size * (drift > MARGIN * ROUNDING))
    step = min(filter(None, (one.step, other.step)))
    may_flip = step <= size * min(_COARSE, max(drift, _FLOAT32) / _LEAST_CHANCE)
    printing = 1.01 * step * may_flip + 0.51 * max(one.step, other.step) * (one.is_scientific != other.is_scientific)
    return gap > max(printing, MARGIN * moved, max(ROUNDING, MARGIN * drift) * max(size, scale), _TINY)


def array_difference(one: Any, other: Any, again: Sequence[Any], drift: float, is_weight: bool = False) -> str:
    """In words, or "" if rounding explains it. `again` is the array in the reference's other runs."""
    import numpy

    if one.shape != other.shape and not one.size == other.size <= 1:
        return f"shape {list(one.shape)} against {list(other.shape)}"
    is_whole, is_pixels = one.dtype.kind in "biu" and other.dtype.kind in "biu", one.dtype.kind == "u"
    arrays = [one, other, *(each for each in again if each.shape == one.shape)]
    ours, theirs, *others = (
        each.astype("complex128" if each.dtype.kind == "c" else "float64").ravel() for each in arrays
    )
    finite = numpy.isfinite(ours) & numpy.isfinite(theirs)
    if not (finite | (ours == theirs) | (numpy.isnan(ours) & numpy.isnan(theirs))).all():
        return "NaN or infinity in other places"
    ours, gaps = abs(ours[finite]), abs(ours[finite] - theirs[finite])
    moves = [numpy.nan_to_num(abs(one.ravel()[finite] - each[finite])) for each in others]
    if not gaps.any():
        return ""
    share = MARGIN * max(drift, ROUNDING)
    if is_whole:
        # Rounding may change a label anywhere, or move a pixel by one level: the likelier, the larger its value.
        levels = max(drift, _TINY) * MARGIN * ours.mean() * is_pixels
        by_chance = _STRAY_PIXELS * is_pixels * (gaps.size >= _SMALLEST_IMAGE)
        differs = any(
            (gaps > by).sum() > max([allowed, *(MARGIN * (each > by).sum() for each in moves)])
            for by, allowed in ((0, max(share, levels) * gaps.size + by_chance), (max(levels, 1), share * gaps.size))
        )
    else:
        norm = numpy.linalg.norm
        # A model may hold what is zero but for rounding, such as the mean of normalised activations.
        noise = _TINY * math.sqrt(gaps.size if is_weight else 1)
        differs = norm(gaps) > max([share * norm(ours), noise, *(MARGIN * norm(each) for each in moves)])
        # Adam moves a single weight by its whole rate when rounding flips the sign of a tiny gradient.
        largest = max([_ONE_ELEMENT * share * ours.max(), _TINY, *(MARGIN * each.max() for each in moves)])
        differs = differs or (gaps.max() > largest and not is_weight)
    return f"{(gaps > 0).sum():,} of its {gaps.size:,} values differ, by up to {gaps.max():.3g}" if differs else ""
