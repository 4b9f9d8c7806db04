"""Which of the catalog's changes could have made two runs diverge."""

from typing import Collection, Iterator, List, NamedTuple, Optional, Set

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind
from torchcompat.libraries import LIBRARIES
from torchcompat.trace.gaps import Gap, Part
from torchcompat.trace.locating import strayed_generators
from torchcompat.trace.reader import Trace
from torchcompat.versions import release

_FROM_DATA = {Part.DATA, Part.INPUT}
_FROM_MODEL = {Part.INPUT, Part.OUTPUT, Part.LOSS, Part.GRADIENTS}
# Where a change first shows, by what its rules name. The first row that fits counts.
_SHOWS_IN = (
    (("lr_scheduler",), {Part.RATE}),
    (("zero_grad", "torch.optim"), {Part.GRADIENTS, Part.UPDATE}),
    (("torch.utils.data",), _FROM_DATA),
    (("reset_parameters", "torch.nn.init"), {Part.WEIGHTS}),
    (("",), _FROM_MODEL),
)


class Cause(NamedTuple):
    record: Break
    old: Trace  # the run that has the old behaviour
    new: Trace

    @property
    def can_be_shimmed(self) -> bool:
        """False if the other run's release is older than this form of the behaviour."""
        return _has_changed(self.record, self.new)

    @property
    def remedy(self) -> str:
        """What to change so that both runs behave alike."""
        if self.can_be_shimmed:
            return f"run {self.new.path} again with `--with {self.record.id}`"
        return f"run {self.old.path} again with `--written-for {self.new.versions.get('torch')}`"


def likely_causes(a: Trace, b: Trace, gap: Gap) -> List[Cause]:
    """The behaviours in which the runs differ, where the evidence up to the gap speaks for them."""
    seen = {shim for trace in (a, b) for stage in trace.stages[: gap.step] for shim in stage.shims}
    # A change that draws other random numbers shows wherever the next ones are used.
    is_random = bool(strayed_generators(a, b, gap))
    causes = list(differences(a, b, [Kind.SILENT]))
    acted = [cause for cause in causes if cause.record.id in seen]
    # A shim that was on and never acted is innocent, except that workers' shims are not recorded.
    unproven = [cause for cause in causes if gap.part is Part.DATA or not _has_changed(cause.record, cause.old)]
    exposed = [cause for cause in unproven if cause.record.id in a.exposed + b.exposed]
    fitting = [[cause for cause in group if gap.part in _shows_in(cause.record)] for group in (acted, exposed)]
    likely: List[Cause] = next(filter(None, [*fitting, *([acted, exposed] if is_random else [])]), [])
    # Where a behaviour changed twice, the shim that can be turned on stands for both changes.
    return [cause for cause in likely if cause.can_be_shimmed] or likely


def differences(a: Trace, b: Trace, kinds: Collection[Kind]) -> Iterator[Cause]:
    """The records of these kinds whose old behaviour only one of the runs has."""
    for record in BREAKS.values():
        old_in_a, old_in_b = _is_old(record, a), _is_old(record, b)
        if record.kind in kinds and {old_in_a, old_in_b} == {True, False}:
            yield Cause(record, a, b) if old_in_a else Cause(record, b, a)


def _is_old(record: Break, trace: Trace) -> Optional[bool]:
    """Whether the run had the record's old behaviour, by itself or from the shim. None without the library."""
    if record.library not in trace.versions:
        return None
    if _has_changed(record, trace):
        return record.id in trace.shims
    return release(trace.versions.get("torch", "0")) >= release(record.written_from)


def _has_changed(record: Break, trace: Trace) -> bool:
    return release(trace.versions[record.library]) >= release(record.since)


def _shows_in(record: Break) -> Set[Part]:
    if LIBRARIES[record.library].makes_data:
        return _FROM_DATA
    targets = " ".join(rule.target for rule in record.rules)
    return next(parts for words, parts in _SHOWS_IN if any(word in targets for word in words))
