"""Where two traces part, in what, and whether rounding could have done it."""

import enum
import math
import statistics
from typing import Callable, Iterator, List, NamedTuple, Optional, Sequence

from torchcompat.trace.reader import Sketch, Step, Trace

# Relative sizes, from small networks trained in single precision on torch 1.0 and 2.16.
_INPUT_ROUNDING = 1e-5
_STEP_ROUNDING = 1e-4  # Adam magnifies the noise in a gradient that should be zero, as a bias before BatchNorm has
_TIPPED_UNIT = 5e-2  # the least error can tip a ReLU or a maximum, which leaves the loss and changes the gradient
_TIPPED_AT_ONCE = 1e-3  # the same in a first step, where equal weights leave less room for it
_SUDDEN = 30  # otherwise, rounding errors do not grow by this factor in one step
_RECENT = 9  # steps that tell how large a quantity usually is


class Part(enum.Enum):
    """In the order in which a step produces them."""

    WEIGHTS = "initial weights"
    DATA = "data"
    RATE = "rate"
    LOSS = "loss"
    GRADIENTS = "gradients"
    UPDATE = "update"


class Gap(NamedTuple):
    step: int
    part: Part
    size: float  # relative; infinite if the two can't be compared
    detail: str


class Verdict(enum.Enum):
    SAME = "same"
    SPLIT = "split"
    DRIFT = "drift"
    NOT_FINITE = "not finite"
    SHORTER = "shorter"
    EMPTY = "empty"


class Comparison(NamedTuple):
    verdict: Verdict
    gap: Optional[Gap] = None  # where the runs part, if they do
    largest: Optional[Gap] = None  # the largest gap in the steps before that
    beyond: Optional[Gap] = None  # the first beyond the tolerance, which may come later


def compare(a: Trace, b: Trace, rtol: float) -> Comparison:
    if not a.steps or not b.steps:
        return Comparison(Verdict.EMPTY)
    largest: Optional[Gap] = None
    split: Optional[Comparison] = None
    for index in range(min(len(a.steps), len(b.steps))):
        gaps = list(_gaps(a.steps, b.steps, index))
        beyond = next((gap for gap in gaps if not gap.size <= rtol), None)
        jump = _jump(gaps, largest.size if largest else 0)
        if jump and not split:
            split = Comparison(Verdict.SPLIT, jump, largest)
        if beyond:
            verdict = Verdict.NOT_FINITE if math.isnan(beyond.size) else Verdict.DRIFT
            return (split or Comparison(verdict, beyond, largest))._replace(beyond=beyond)
        largest = max([largest, *gaps] if largest else gaps, key=lambda gap: gap.size)
    return Comparison(Verdict.SAME if len(a.steps) == len(b.steps) else Verdict.SHORTER, None, largest)


def _jump(gaps: List[Gap], before: float) -> Optional[Gap]:
    """The first of one step's gaps that rounding can't have made, if the largest until now was `before`."""
    least, most = (_SUDDEN * before, _TIPPED_UNIT) if before else (_STEP_ROUNDING, _TIPPED_AT_ONCE)
    for gap in gaps:
        if math.isnan(gap.size):
            break
        if gap.part in (Part.WEIGHTS, Part.DATA, Part.RATE):  # these don't gather the errors of earlier steps
            if gap.size > _INPUT_ROUNDING:
                return gap
        elif gap.part is Part.GRADIENTS and least < gap.size < most:
            break
        elif gap.size > max(_SUDDEN * before, _STEP_ROUNDING):
            return gap
    return None


def _gaps(steps_a: Sequence[Step], steps_b: Sequence[Step], index: int) -> Iterator[Gap]:
    a, b, step = steps_a[index], steps_b[index], index + 1
    window = slice(max(index - _RECENT, 0), index)
    recent = [earlier for earlier in (*steps_a[window], *steps_b[window]) if earlier.optimizer == a.optimizer]

    def numbers(part: Part, name: str, of: Callable[[Step], List[float]], is_noisy: bool = True) -> Gap:
        # A loss that crosses zero has no digits to compare there, so its recent size is the measure.
        sizes = [abs(value) for earlier in recent for value in of(earlier)] if is_noisy else []
        usual = statistics.median_low(sizes) if sizes else 0.0
        ours, theirs = of(a), of(b)
        if len(ours) != len(theirs):
            return Gap(step, part, math.inf, f"{len(ours)} against {len(theirs)} values of the {name}")
        gaps = [
            Gap(step, part, _relative(x, y, usual), f"{name} {x:.8g} against {y:.8g}") for x, y in zip(ours, theirs)
        ]
        return _worst(gaps, Gap(step, part, 0.0, ""))

    if a.optimizer != b.optimizer or (a.weights is None) != (b.weights is None):
        yield Gap(step, Part.UPDATE, math.inf, f"optimizer {a.optimizer + 1} steps against optimizer {b.optimizer + 1}")
    elif a.weights is not None and b.weights is not None:
        yield _sketches(step, Part.WEIGHTS, "parameter", a.weights, b.weights)
    for number, (batch_a, batch_b) in enumerate(zip(a.batches, b.batches), 1):
        which = f"batch {number} of {a.batch_count}, " if a.batch_count > 1 else ""
        yield _sketches(step, Part.DATA, f"{which}field", batch_a, batch_b)
    if a.batch_count != b.batch_count:
        yield Gap(step, Part.DATA, math.inf, f"{a.batch_count} against {b.batch_count} batches since the step before")
    yield numbers(Part.RATE, "rate", lambda step: step.rates, is_noisy=False)
    yield numbers(Part.LOSS, "loss", lambda step: step.losses)
    yield numbers(Part.GRADIENTS, "gradient norm", lambda step: [step.gradient_norm])
    update = numbers(Part.UPDATE, "update norm", lambda step: [step.update_norm])
    if a.moved_idle != b.moved_idle:
        idle = f"; {a.moved_idle} against {b.moved_idle} parameters moved without a gradient"
        update = update._replace(detail=update.detail + idle)
    yield update
    yield numbers(Part.UPDATE, "parameter norm", lambda step: [step.parameter_norm])


def _sketches(step: int, part: Part, name: str, ours: List[Sketch], theirs: List[Sketch]) -> Gap:
    if len(ours) != len(theirs):
        return Gap(step, part, math.inf, f"{name}s: {len(ours)} against {len(theirs)}")
    gaps = []
    for number, (a, b) in enumerate(zip(ours, theirs), 1):
        which = f"{name} {number} of {len(ours)}"
        if a.identity != b.identity or len(a.numbers) != len(b.numbers):
            return Gap(step, part, math.inf, f"{which}: {_identity(a)} against {_identity(b)}")
        if a.numbers:
            size = max(_relative(x, y, max(a.numbers[0], b.numbers[0])) for x, y in zip(a.numbers, b.numbers))
            if a.exact and b.exact and size > 1e-10:
                return Gap(step, part, math.inf, f"{which}, {_identity(a)}: other integers")
            is_reordered = _relative(a.numbers[0], b.numbers[0], 0) < _INPUT_ROUNDING < size / _SUDDEN
            how = (
                "the same norm in another order"
                if is_reordered
                else f"norm {a.numbers[0]:.8g} against {b.numbers[0]:.8g}"
            )
            gaps.append(Gap(step, part, size, f"{which}, {_identity(a)}: {how}"))
    worst = _worst(gaps, Gap(step, part, 0.0, ""))
    # The first to differ says most: a layer that draws other random numbers changes all that follow.
    return worst._replace(detail=next((gap for gap in gaps if gap.size > _INPUT_ROUNDING), worst).detail)


def _identity(sketch: Sketch) -> str:
    if not sketch.numbers:
        return f"text with checksum {sketch.identity[0]}"
    shape, gaps = sketch.identity
    return f"shape {list(shape)}" + (f" with {gaps} values not finite" if gaps else "")


def _worst(gaps: List[Gap], default: Gap) -> Gap:
    return max(gaps, key=lambda gap: (math.isnan(gap.size), gap.size), default=default)


def _relative(x: float, y: float, usual: float) -> float:
    if not (math.isfinite(x) and math.isfinite(y)):
        return math.nan
    return 0.0 if x == y else abs(x - y) / max(abs(x), abs(y), usual)
