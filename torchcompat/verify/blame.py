"""Which shim a difference is due to, shown by switching it and running again."""

import math
from typing import Callable, FrozenSet, NamedTuple, Optional, Tuple

from torchcompat.catalog.record import Kind
from torchcompat.trace.causes import differences
from torchcompat.trace.gaps import Part
from torchcompat.verify.judging import Judgement, Reason
from torchcompat.verify.runs import Run

_MOST_TRIED_SINGLY = 6

# Runs today's side again with these shims switched the other way.
Retry = Callable[[FrozenSet[str]], Tuple[Run, Judgement]]


class Blame(NamedTuple):
    shims: FrozenSet[str]  # the causes of the first difference
    others: FrozenSet[str]  # that were switched with them, and took effect too
    is_cured: bool  # with all of them switched the runs are the same, and not only alike for longer


def find_blame(reference: Run, today: Run, judgement: Judgement, retry: Retry) -> Optional[Blame]:
    if not (reference.traces and today.traces):
        return None
    causes = list(differences(reference.trace, today.trace, (Kind.SILENT, Kind.LOUD)))
    missing = {cause.record.id for cause in causes if cause.old is reference.trace and cause.can_be_shimmed}
    unwanted = {cause.record.id for cause in causes if cause.old is today.trace} & today.effects
    unwanted -= {cause.record.id for cause in causes if cause.record.kind is Kind.LOUD}
    if not missing | unwanted:
        return None
    reached = progress(today, judgement)
    run, outcome = retry(frozenset(missing | unwanted))
    if progress(run, outcome) <= reached:
        return None
    suspects = frozenset((missing & run.effects) | unwanted or missing & set(run.trace.exposed) or missing)
    guilty = suspects
    if 1 < len(suspects) <= _MOST_TRIED_SINGLY:
        guilty = frozenset(each for each in sorted(suspects) if progress(*retry(frozenset([each]))) > reached)
    return Blame(guilty or suspects, suspects - (guilty or suspects), outcome.reason is Reason.SAME)


def progress(run: Run, judgement: Judgement) -> Tuple[float, ...]:
    """How far a run got before it differed from the reference, for ordering."""
    gap = judgement.gap
    if judgement.reason is Reason.SAME:
        return math.inf, math.inf
    if gap:
        return gap.step, math.inf if gap.event is None else gap.event, list(Part).index(gap.part)
    if judgement.reason in (Reason.FAILED, Reason.LENGTH):
        return (len(run.trace.steps) + 1, len(run.trace.rest.events) - 0.5) if run.traces else (0,)
    return math.inf, judgement.reason is Reason.RESULT
