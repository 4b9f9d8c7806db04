"""Whether two traces are of the same run, judged by a tolerance and by rules of thumb about rounding."""

import enum
import math
from typing import List, NamedTuple, Optional

from torchcompat.trace.gaps import ROUNDING, Gap, Gaps, Part
from torchcompat.trace.reader import Event, EventKind, Trace

# Relative sizes, from small networks trained in single precision on torch 1.0 and 2.16.
_STEP_ROUNDING = 1e-4
_TIPPED_UNIT = 5e-2  # the least error can tip a ReLU or a maximum, which leaves the loss and changes the gradient
_TIPPED_TENSOR = 0.3  # the same in one parameter's gradient
_TIPPED_AT_ONCE = 1e-3  # the same in a first step, where equal weights leave less room for it
_SUDDEN = 30  # otherwise, rounding errors do not grow by this factor in one step
_LEEWAY = {Part.GRADIENTS: 50, Part.UPDATE: 10}  # times the tolerance, for one parameter by itself


class Verdict(enum.Enum):
    SAME = "same"
    SPLIT = "split"
    DRIFT = "drift"
    NOT_FINITE = "not finite"
    CRASHED = "crashed"
    SHORTER = "shorter"
    EMPTY = "empty"


class Comparison(NamedTuple):
    verdict: Verdict
    gap: Optional[Gap] = None  # where the runs diverge, if they do
    largest: Optional[Gap] = None  # the largest gap in the steps before that
    beyond: Optional[Gap] = None  # the first beyond the tolerance, which may come later


def compare(a: Trace, b: Trace, rtol: float) -> Comparison:
    largest: Optional[Gap] = None
    split: Optional[Comparison] = None
    before = 0.0  # the largest gap until now, also in one tensor
    for every in Gaps(a, b):
        gaps = [gap for gap in every if not (gap.is_of_one_tensor and gap.size < _LEEWAY[gap.part] * rtol)]
        beyond = next((gap for gap in gaps if not gap.size <= rtol), None)
        jump = _jump(gaps, before)
        before = max([before, *(gap.size for gap in every)])
        if jump and not split:
            split = Comparison(Verdict.SPLIT, jump, largest)
        if beyond:
            verdict = Verdict.NOT_FINITE if math.isnan(beyond.size) else Verdict.DRIFT
            return (split or Comparison(verdict, beyond, largest))._replace(beyond=beyond)
        largest = max([largest, *gaps] if largest else gaps, key=lambda gap: gap.size, default=None)
    return Comparison(by_length(a, b), None, largest)


def by_length(a: Trace, b: Trace) -> Verdict:
    """The verdict on runs that agree in all that both have done."""
    if any(trace.ending in ("crashed", "killed") for trace in (a, b)):
        return Verdict.CRASHED
    is_rich = min(a.format, b.format) > 1
    if not all(trace.steps or (is_rich and any(map(_is_result, trace.rest.events))) for trace in (a, b)):
        return Verdict.EMPTY
    lengths = [(len(trace.steps), len(trace.passes) * is_rich) for trace in (a, b)]
    return Verdict.SAME if lengths[0] == lengths[1] else Verdict.SHORTER


def _is_result(event: Event) -> bool:
    return event.kind is EventKind.LOSS or (event.kind is EventKind.PASS and bool(event.sketches))


def _jump(gaps: List[Gap], before: float) -> Optional[Gap]:
    """The first of one step's gaps that rounding can't have made, if the largest until now was `before`."""
    least, most = (_SUDDEN * before, _TIPPED_UNIT) if before else (_STEP_ROUNDING, _TIPPED_AT_ONCE)
    is_tipped = False
    for gap in gaps:
        if math.isnan(gap.size):
            break
        if gap.part in (Part.DATA, Part.RATE) or (gap.part is Part.WEIGHTS and gap.step == 1):
            if gap.size > ROUNDING:  # these don't gather the errors of earlier steps
                return gap
        elif gap.part is Part.GRADIENTS and least < gap.size < (
            _TIPPED_TENSOR if gap.is_of_one_tensor and before else most
        ):
            is_tipped = True
        elif gap.size > max(_SUDDEN * before, _STEP_ROUNDING) and not is_tipped:
            return gap
    return None
