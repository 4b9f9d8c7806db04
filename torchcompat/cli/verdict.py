"""The verdict of `verify`, in words."""

import math
import re
import textwrap
from typing import FrozenSet, Iterable, Iterator, List, Optional

from torchcompat import explaining
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli.diff import extent
from torchcompat.cli.output import count
from torchcompat.trace import reader
from torchcompat.trace.causes import differences
from torchcompat.trace.locating import GENERATORS, locate, place_of, strayed_generators
from torchcompat.verify.blame import Blame
from torchcompat.verify.judging import FLOOR, Finding, Reason
from torchcompat.verify.runs import Run
from torchcompat.verify.session import Outcome
from torchcompat.verify.stacks import OLDEST
from torchcompat.versions import release

_LINES_OF_OUTPUT = 15
_NAMES_SHOWN = 3
_WIDTH = 110


def describe(outcome: Outcome, written_for: Optional[str], shims: FrozenSet[str]) -> Iterator[str]:
    """`shims` are those that were on in today's run."""
    finding, reference, today, blame, follows_hashes = outcome
    yield f"Reference: {_versions(reference)}"
    yield from (f"  {line}" for line in _about_reference(reference, written_for))
    if today:
        yield f"Today:     {_versions(today)}"
        yield f"  Shims that took effect: {', '.join(sorted(today.effects)) or 'none'}"
    yield ""
    yield headline(outcome)
    yield from (f"  {line}" for line in _evidence(finding, reference, today))
    if today and finding.reason is Reason.SAME:
        compared = f"Compared: {_listed(_compared(finding, reference.trace))}."
        yield from textwrap.wrap(compared, _WIDTH, subsequent_indent="  ")
        yield "Not compared:"
        yield from (f"  {line}" for line in _not_compared(finding, reference, today))
    elif blame:
        yield from _cause(blame, shims)
    elif follows_hashes:
        yield "\nLikely cause: the order of a set of strings. Hashed another way, the reference differs as early."
        yield "No shim can give that order back. Sort the set where the script iterates over it, and verify again."
    elif today and finding.reason not in (Reason.UNSTABLE, Reason.NOT_FINITE):
        yield from _no_cause(today, shims)


def headline(outcome: Outcome) -> str:
    finding, reference, today, *_ = outcome
    reason, gap = finding.reason, finding.gap
    if reason is Reason.REFERENCE_FAILED:
        return f"Not shown: the reference {reference.failure}"
    if today is None:
        return "Not shown: the reference called no module and took no step, so there is nothing to compare."
    if reason is Reason.FAILED:
        return f"Different: today's run {today.failure}"
    trace = reference.traces.get(finding.file, reference.trace)
    where = f"{place_of(gap, trace)}, first in the {gap.part.value}" if gap else ""
    until = count(gap.step - 1, "step") if gap else extent(trace)
    return {
        Reason.SAME: f"The same as on torch {trace.versions.get('torch')}, over {until}.",
        Reason.GAP: f"Different: the runs diverge {where}.",
        Reason.PRINTED: "Different: the models agree, but the script prints another number.",
        Reason.LENGTH: "Different: the runs are not equally long.",
        Reason.GENERATOR: "Not shown: the runs agree so far, but would go on with different random numbers.",
        Reason.NOT_FINITE: f"Not shown: there is NaN or infinity {where}.",
        Reason.UNSTABLE: f"Not shown: the reference does not repeat itself {where}.",
    }[reason]


def _versions(run: Run) -> str:
    versions = {name: trace.versions[name] for trace in run.traces.values() for name in trace.imported}
    return ", ".join(f"{name} {version}" for name, version in versions.items()) or "versions unknown"


def _about_reference(reference: Run, written_for: Optional[str]) -> Iterator[str]:
    torch = reference.trace.versions.get("torch") if reference.traces else None
    if written_for and release(written_for) < release(OLDEST):
        yield f"torch {written_for} itself is not run. The reference has the shims for what changed before {OLDEST}."
    if written_for and torch and release(torch)[:2] != max(release(written_for), release(OLDEST))[:2]:
        yield f"This is not the torch that the code was written for, which is {written_for}."
    if reference.effects:
        yield f"Shims that took effect: {', '.join(sorted(reference.effects))}"


def _evidence(finding: Finding, reference: Run, today: Optional[Run]) -> Iterator[str]:
    reason, gap, largest = finding.reason, finding.gap, finding.largest
    if today is None or reason is Reason.FAILED:
        yield from _last_words(today or reference)
        missing = re.search(r"No module named '([\w.]+)'", reference.failure or "")
        if missing:
            yield f"The old stack lacks {missing.group(1)}. Install it here too, or give --reference a Python with it."
        return
    a, b = (run.traces.get(finding.file, run.trace) for run in (reference, today))
    if len(reference.traces) > 1 and finding.file:
        which = "".join(finding.file.split(".")[1:-1]) or "the first"
        yield f"{len(reference.traces)} processes were compared; these figures are of {which}."
    if reason is Reason.SAME and largest:
        yield f"Outputs and losses differ by {largest.size:.1e} at most."
        yield f"With its weights nudged in the last place, the reference itself moves by {finding.drift:.1e} there."
        if largest.size > FLOOR and finding.close_steps:
            yield f"This model magnifies rounding. Up to step {finding.close_steps} they differ by under {FLOOR:.0e}."
    elif reason is not Reason.SAME and gap:
        yield f"Reference against today: {gap.detail}"
        if math.isfinite(gap.size):
            yield f"That is a relative difference of {gap.size:.1e}, where a nudge makes {finding.drift:.1e}."
        if reason is Reason.UNSTABLE:
            yield "Either the script draws on something that --seed does not fix, such as the clock or a race between"
            yield "threads, or rounding alone changes this model that much. Try fewer --steps, or a larger batch."
        else:
            yield from locate(a, b, gap)
        if largest:
            yield f"Until then, outputs and losses differed by {largest.size:.1e} at most."
    elif finding.lines.difference:
        yield f"Reference: {finding.lines.difference[0][:200]}"
        yield f"Today:     {finding.lines.difference[1][:200]}"
    elif reason is Reason.LENGTH:
        for name, run in (("Reference:", reference), ("Today:    ", today)):
            yield f"{name} {'; '.join(map(extent, run.traces.values()))}"
    for name in finding.generators:
        yield f"The runs have drawn differently from {GENERATORS[name]} {strayed_generators(a, b)[name]}."


def _last_words(run: Run) -> Iterator[str]:
    lines = run.output.strip().splitlines()[-_LINES_OF_OUTPUT:]
    if run.traces and (run.trace.steps or run.trace.passes):
        yield f"That was after {extent(run.trace)}."
    if lines:
        yield "Its output ended with:"
        yield from (f"  {line[:200]}" for line in lines)
    yield from sorted({line[:1].upper() + line[1:] for trace in run.traces.values() for line in trace.advice})


def _compared(finding: Finding, trace: reader.Trace) -> List[str]:
    stages, modes = trace.stages, {event.is_training for event in trace.passes}
    present = {
        "initial weights": any(stage.weights or stage.of(reader.Kind.WEIGHTS) for stage in stages),
        "batches": any(stage.batch_count for stage in stages),
        "inputs and outputs in training": True in modes,
        "inputs and outputs in evaluation": False in modes,
        "losses": any(stage.losses for stage in stages),
        "gradients": any(stage.gradients for stage in stages),
        "rates": any(stage.update and stage.update.rates for stage in stages),
        count(max(len(stage.parameters) for stage in stages), "parameter"): any(stage.parameters for stage in stages),
        count(max(len(stage.buffers) for stage in stages), "buffer"): any(stage.buffers for stage in stages),
        f"the numbers in {count(finding.lines.compared, 'printed or logged line')}": finding.lines.compared,
    }
    return [what for what, is_there in present.items() if is_there]


def _not_compared(finding: Finding, reference: Run, today: Run) -> Iterator[str]:
    trace = reference.trace
    if finding.gap:
        yield f"the model from step {finding.gap.step} on, where a nudge changes the {finding.gap.part.value} much"
        yield "any but a gross difference in the printed numbers"
    if trace.ending == "stopped":
        yield f"the run after {extent(trace)}, where it was stopped; --steps N goes further"
        rates = {(step.update.optimizer, *step.update.rates) for step in trace.steps if step.update}
        if not trace.steps:
            yield "training, if the script does any, since it had taken no step yet"
        elif len(rates) == len({optimizer for optimizer, *_ in rates}):
            yield "a schedule of the learning rate, if there is one, since the rate had not changed yet"
        if all(event.is_training for event in trace.passes):
            yield "evaluation, if the script does any, since it had not begun"
        causes = differences(trace, today.trace, [Kind.SILENT])
        unseen = [cause.record.id for cause in causes if cause.record.id in today.trace.exposed]
        if unseen:
            yield f"what may yet come of a change that the source uses and only one run has: {_some(unseen)}"
    if finding.noisy:
        yield f"biases whose gradient is only rounding, as before BatchNorm: {_some(finding.noisy)}"
    if finding.unmatched:
        yield f"what only one release has: {_some(finding.unmatched)}"
    unrecorded = {what for run in (reference, today) for each in run.traces.values() for what in each.unrecorded}
    if unrecorded:
        yield f"what could not be recorded: {_some(unrecorded)}"
    if finding.lines.unmatched:
        yield f"{count(finding.lines.unmatched, 'printed line')} that the runs do not print alike or equally often"
    yield "the files that the script writes, but for its logs; and what it does on a GPU"


def _cause(blame: Blame, shims: FrozenSet[str]) -> Iterator[str]:
    yield f"\nCause{'s' if len(blame.shims) > 1 else ''}:"
    for name in sorted(blame.shims):
        yield f"  {name}: {BREAKS[name].summary}"
    flags = " ".join(
        f"--{'without' if name in shims else 'with'} {name}" for name in sorted(blame.shims | blame.others)
    )
    if blame.is_cured:
        yield f"With `{flags}` the runs are the same; that was tried."
    else:
        yield f"With `{flags}` the runs agree for longer, but not to the end. Verify that way to see what is left."


def _no_cause(today: Run, shims: FrozenSet[str]) -> Iterator[str]:
    known = [record for trace in today.traces.values() for record in explaining.recognise(trace.error)]
    for record in known:
        yield f"\nThis error is known.\n{explaining.describe(record, is_on=record.id in shims)}"
    if not known:
        yield "\nThe catalog doesn't know the cause: no shim that could be switched makes the difference go away."
        if today.effects:
            yield "It may also be a fault in one of the shims that took effect."
        yield "To report it, open an issue for torchcompat with this text and the two files that `--trace FILE` keeps."


def _some(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _NAMES_SHOWN
    return _listed(ordered[:_NAMES_SHOWN] + [f"{more} more"] * (more > 0))


def _listed(items: List[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
