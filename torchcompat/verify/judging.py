"""The verdict: is today's run further from the reference than the reference is from itself, when nudged?"""

import collections
import enum
import itertools
import math
import statistics
from typing import Dict, FrozenSet, List, NamedTuple, Optional, Sequence, Tuple

from torchcompat.trace import comparison
from torchcompat.trace.gaps import ROUNDING, Gap, Gaps, Part
from torchcompat.trace.locating import strayed_generators
from torchcompat.trace.probe import Note
from torchcompat.trace.reader import Trace
from torchcompat.verify.results.comparing import ResultComparison
from torchcompat.verify.results.tolerance import MARGIN
from torchcompat.verify.runs import Run

FLOOR = 1e-4  # releases sum in different orders, which a nudge does not imitate
_BLURRED = 5e-2  # a gap of this size proves no sameness, even if rounding can explain it
_LEAST_STEPS = 3  # that must be clear before such a gap
_SMALL_NUDGE, _LARGE_NUDGE = 4, 32  # rounding units
_OF_INPUTS = (Part.DATA, Part.RATE)
_OF_PASSES = (Part.INPUT, Part.OUTPUT, Part.LOSS, *_OF_INPUTS)
_OF_RESULTS = (Part.WEIGHTS, *_OF_PASSES)
_FOLLOW_OUTPUTS = (Part.LOSS, Part.BUFFERS)  # buffers are mostly statistics of what layers put out


class Reason(enum.Enum):
    SAME = "same"
    # Different:
    GAP = "gap"
    RESULT = "result"
    FAILED = "failed"
    LENGTH = "length"
    # Not shown:
    GENERATOR = "generator"
    NOT_FINITE = "not finite"
    MAGNIFIED = "magnified"
    UNREPEATABLE = "unrepeatable"
    OTHER_PYTHON = "other Python"
    REFERENCE_FAILED = "reference failed"
    EMPTY = "empty"


class Judgement(NamedTuple):
    reason: Reason
    file: str = ""  # the trace that it is about
    gap: Optional[Gap] = None  # with SAME: where rounding begins to blur the comparison, if it does
    drift: float = 0.0  # of the nudged runs, in what `largest` is about if the runs are the same, else `gap`
    largest: Optional[Gap] = None  # among the outputs and losses before `gap`
    close_steps: int = 0  # the first ones, in which those stay below the floor
    results: Optional[ResultComparison] = None
    generators: Tuple[str, ...] = ()
    noisy: FrozenSet[str] = frozenset()
    unmatched: FrozenSet[str] = frozenset()

    @property
    def needs_repetition(self) -> bool:
        """Whether it would put down to rounding, or to today's side, what may differ between any two runs."""
        is_magnified = self.reason is Reason.SAME and bool(self.gap or _size(self.largest) > FLOOR)
        return is_magnified or self.reason in (Reason.MAGNIFIED, Reason.RESULT)

    @property
    def further_nudge(self) -> int:
        """The units of a nudge that would flip the same ReLU, maximum or prediction, if rounding may have done so."""
        gap = self.gap
        if self.reason is not Reason.GAP or not gap:
            return _SMALL_NUDGE if self.reason is Reason.RESULT else 0
        if gap.part in _OF_INPUTS and _size(self.largest) > FLOOR:  # a schedule may follow the loss
            return _LARGE_NUDGE
        is_small = gap.size < 0.3 or gap.detail.endswith("other integers")
        if not is_small or gap.part in _OF_INPUTS or (gap.part is Part.WEIGHTS and gap.step == 1):
            return 0
        # It must exceed all the rounding in a deep network, but would hide a small fault in a first output.
        return _SMALL_NUDGE if gap.step == 1 and gap.part in _OF_RESULTS else _LARGE_NUDGE


def judge_reference(reference: Run) -> Optional[Judgement]:
    """Why nothing can be shown with this reference, if that is so."""
    if reference.failure:
        return Judgement(Reason.REFERENCE_FAILED)
    if other_pythons(reference):
        return Judgement(Reason.OTHER_PYTHON)
    if all(comparison.by_length(trace, trace) is comparison.Verdict.EMPTY for trace in reference.traces.values()):
        return Judgement(Reason.EMPTY)
    return None


def other_pythons(run: Run) -> List[str]:
    """Those with torch that its command started, by a full path or as an installed program, beside the intended one."""
    prefixes = [value for name, value in run.notes[Note.FACT] if name == "sys.prefix"]
    return sorted({value for name, value in run.notes[Note.FACT] if name == "prefix of torch"} - set(prefixes[:1]))


def judge_repetition(reference: Run, repetition: Run, judgement: Judgement) -> Judgement:
    """`judgement`, unless the reference has parted from itself by then, and by more than rounding."""
    for file, trace in reference.traces.items():
        if file in repetition.traces:
            gaps = itertools.chain.from_iterable(Gaps(trace, repetition.traces[file]))
            first = next((gap for gap in gaps if gap.size > 0), None)
            is_later = first and judgement.reason is Reason.GAP and judgement.gap and first.step > judgement.gap.step
            is_close = judgement.reason is Reason.SAME and not judgement.needs_repetition
            if first and first.size > ROUNDING and not (is_later or is_close):
                return Judgement(Reason.UNREPEATABLE, file, first)
    return judgement


def judge(reference: Run, today: Run, nudged: Sequence[Run], repetition: Optional[Run] = None) -> Judgement:
    judgements = [
        _judge_traces(trace, today.traces[file], [run.traces[file] for run in nudged if file in run.traces])._replace(
            file=file
        )
        for file, trace in reference.traces.items()
        if file in today.traces
    ]
    for judgement in judgements:
        if judgement.reason not in (Reason.SAME, Reason.LENGTH, Reason.GENERATOR):
            return judgement
    if today.failure:
        return Judgement(Reason.FAILED)
    if reference.traces.keys() != today.traces.keys():
        return Judgement(Reason.LENGTH)
    worst = max(judgements, key=lambda each: (each.reason is not Reason.SAME, bool(each.gap), _size(each.largest)))
    if worst.reason is not Reason.SAME:
        return worst
    again = [run for run in (*nudged, repetition) if run and run.traces]
    results = ResultComparison(reference, today, again, _BLURRED if worst.gap else _size(worst.largest))
    if results.difference:
        worst = worst._replace(reason=Reason.RESULT, gap=None)
    return worst._replace(results=results)


def _judge_traces(reference: Trace, today: Trace, nudged: List[Trace]) -> Judgement:
    drifts = _Drifts(reference, nudged)
    steps = Gaps(reference, today)
    judgement = _first_excess(steps, drifts)._replace(
        noisy=frozenset(steps.noisy), unmatched=frozenset(steps.unmatched)
    )
    if judgement.gap and judgement.reason is Reason.NOT_FINITE:
        own = itertools.chain.from_iterable(itertools.islice(Gaps(reference, reference), judgement.gap.step))
        return judgement if any(math.isnan(gap.size) for gap in own) else judgement._replace(reason=Reason.GAP)
    if judgement.reason is not Reason.SAME:
        return judgement
    if (len(reference.steps), len(reference.passes)) != (len(today.steps), len(today.passes)):
        return judgement._replace(reason=Reason.LENGTH, gap=None)
    if reference.ending == "stopped" and not judgement.gap:
        # What was cut off would have got other random numbers, from a generator that the script does use.
        used = {name for stage in reference.stages for name in stage.generators or ()}
        racy = {name for trace in nudged for name in strayed_generators(reference, trace)}
        strayed = tuple(name for name in strayed_generators(reference, today) if name in used - racy)
        if strayed:
            return judgement._replace(reason=Reason.GENERATOR, generators=strayed)
    return judgement


def _first_excess(steps: Gaps, drifts: "_Drifts") -> Judgement:
    same = Judgement(Reason.SAME)
    for gaps in steps:
        for gap in gaps:
            if same.gap and gap.part not in _OF_INPUTS:  # only data and rates can still be compared
                continue
            drift = drifts.of(gap)
            if math.isnan(gap.size):
                return same._replace(reason=Reason.NOT_FINITE, gap=gap)
            if gap.size > max(ROUNDING if gap.part in _OF_INPUTS else FLOOR, MARGIN * drift):
                return same._replace(reason=Reason.GAP, gap=gap, drift=drift)
            if same.gap:
                continue
            # Weights that come later are mostly trained ones, in a copy or an average, and blur no more than those.
            if gap.size == math.inf or (gap.size > _BLURRED and (gap.part in _OF_PASSES or gap.step == 1)):
                if gap.step <= _LEAST_STEPS:
                    return same._replace(reason=Reason.MAGNIFIED, gap=gap, drift=drift)
                same = same._replace(gap=gap)
            elif gap.part in (Part.OUTPUT, Part.LOSS) and gap.size >= _size(same.largest):
                same = same._replace(largest=gap, drift=drift)
        if _size(same.largest) <= FLOOR and not same.gap:
            same = same._replace(close_steps=same.close_steps + 1)
    return same


class _Drifts:
    """How far the nudged runs have moved from the reference."""

    def __init__(self, reference: Trace, nudged: List[Trace]) -> None:
        # For a quantity, or for the median of its part, the largest gap in each step.
        self._sizes: Dict[Tuple[Part, Optional[str]], Dict[int, float]] = collections.defaultdict(dict)
        for trace in nudged:
            for gaps in Gaps(reference, trace):
                by_part: Dict[Part, List[float]] = collections.defaultdict(list)
                for gap in gaps:
                    if not math.isnan(gap.size):
                        self._add(gap.part, gap.name, gap.step, gap.size)
                        by_part[gap.part].append(gap.size)
                for part, sizes in by_part.items():
                    self._add(part, None, gaps[0].step, statistics.median_low(sizes))

    def _add(self, part: Part, name: Optional[str], step: int, size: float) -> None:
        sizes = self._sizes[part, name]
        sizes[step] = max(size, sizes.get(step, 0))

    def of(self, gap: Gap) -> float:
        """The most until then. One number can agree by chance, so those like it count too."""
        keys: List[Tuple[Part, Optional[str]]] = [(gap.part, gap.name)]
        keys += [] if gap.part in _OF_INPUTS else [(gap.part, None)]
        keys += [(Part.OUTPUT, None)] if gap.part in _FOLLOW_OUTPUTS else []
        return max((size for key in keys for step, size in self._sizes[key].items() if step <= gap.step), default=0.0)


def _size(gap: Optional[Gap]) -> float:
    return gap.size if gap else 0.0
