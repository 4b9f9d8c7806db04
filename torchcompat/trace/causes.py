"""Which of the catalog's silent changes could have made two runs part."""

from typing import Iterator, List, NamedTuple, Optional, Set

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind
from torchcompat.libraries import LIBRARIES
from torchcompat.trace.comparison import Part
from torchcompat.trace.reader import Trace
from torchcompat.versions import release

# Where a change first shows, by what its rules name. The first row that fits counts.
_SHOWS_IN = (
    (("lr_scheduler",), {Part.RATE}),
    (("zero_grad", "torch.optim"), {Part.GRADIENTS, Part.UPDATE}),
    (("torch.utils.data",), {Part.DATA}),
    (("reset_parameters", "torch.nn.init"), {Part.WEIGHTS}),
    (("",), {Part.LOSS, Part.GRADIENTS}),
)


class Cause(NamedTuple):
    record: Break
    old: Trace  # the run that has the old behaviour
    new: Trace

    @property
    def remedy(self) -> str:
        """What to change so that both runs behave alike."""
        if _has_changed(self.record, self.new):
            return f"run {self.new.path} again with `--with {self.record.id}`"
        # That release is older than this form of the behaviour, so no shim can give it.
        return f"run {self.old.path} again with `--written-for {self.new.versions.get('torch')}`"


def likely_causes(a: Trace, b: Trace, part: Part, step: int) -> List[Cause]:
    """The behaviours in which the runs differ, less those that the evidence up to `step` speaks against."""
    seen = {shim for trace in (a, b) for taken in trace.steps[:step] for shim in taken.shims}
    causes = list(_differences(a, b))
    # A shim that was on and never acted is innocent, except that workers' shims are not recorded.
    unproven = [cause for cause in causes if part is Part.DATA or not _has_changed(cause.record, cause.old)]
    acted = [cause for cause in causes if cause.record.id in seen]
    exposed = [cause for cause in unproven if cause.record.id in a.exposed + b.exposed]
    # Any change can show anywhere, by moving the random generator on or inside a dataset, but most show where they fit.
    fitting = [
        [cause for cause in suspects if part in _shows_in(cause.record)] for suspects in (acted, exposed, unproven)
    ]
    likely: List[Cause] = next(filter(None, (*fitting, acted, exposed)), [])
    # Where a behaviour changed twice, the shim that can be turned on stands for both changes.
    return [cause for cause in likely if _has_changed(cause.record, cause.new)] or likely


def _differences(a: Trace, b: Trace) -> Iterator[Cause]:
    for record in BREAKS.values():
        old_in_a, old_in_b = _is_old(record, a), _is_old(record, b)
        if record.kind is Kind.SILENT and {old_in_a, old_in_b} == {True, False}:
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
        return {Part.DATA}
    targets = " ".join(rule.target for rule in record.rules)
    return next(parts for words, parts in _SHOWS_IN if any(word in targets for word in words))
