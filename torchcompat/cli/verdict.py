"""The verdict of `verify`, in words."""

import math
import textwrap
from importlib.util import find_spec
from pathlib import Path
from typing import FrozenSet, Iterable, Iterator, List, NamedTuple, Optional, Sequence

from torchcompat import old_libraries
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli.diff import extent
from torchcompat.cli.output import count
from torchcompat.folders import relative
from torchcompat.trace import reader
from torchcompat.trace.causes import differences
from torchcompat.trace.locating import GENERATORS, locate, place_of, strayed_generators
from torchcompat.trace.probe import Note
from torchcompat.verify import suspects
from torchcompat.verify.blame import Blame
from torchcompat.verify.judging import FLOOR, Judgement, Reason, other_pythons
from torchcompat.verify.runs import Run
from torchcompat.verify.session import Outcome
from torchcompat.verify.stack.releases import OLDEST
from torchcompat.versions import release

_LINES_OF_OUTPUT = 15
_NAMES_SHOWN = 3
_WIDTH = 110
_LONGEST_LINE = 200


class Circumstances(NamedTuple):
    written_for: Optional[str]
    oldest: str  # the first torch that can be had here, and that runs the code
    shims: FrozenSet[str]  # those that were on in today's run
    split: FrozenSet[str]  # the silent changes within the range of releases that the code may be for
    remarks: Sequence[str]  # on the old stack
    shows_all: bool
    root: Path  # of the project
    lacked: str = ""  # a name in the code that torch has only from `oldest` on


def describe(outcome: Outcome, circumstances: Circumstances) -> Iterator[str]:
    judgement, reference, today, blame, follows_hashes, on_same_data = outcome
    yield f"Reference: {_versions(reference)}"
    yield from (f"  {line}" for line in _about_reference(reference, today, circumstances))
    if today:
        yield f"Today:     {_versions(today)}"
        yield f"  Shims that took effect: {', '.join(sorted(today.effects)) or 'none'}"
    yield ""
    yield headline(outcome)
    yield from (f"  {line}" for line in _evidence(judgement, reference, today))
    if judgement.reason is Reason.REFERENCE_FAILED:
        yield from (f"  {line}" for line in _about_import(reference, circumstances.root))
    refused = {path for run in (reference, today) if run for path in run.refused}
    if refused:
        yield f"Writes that could not be redirected, and were refused: {_some(map(relative, refused), circumstances)}"
    if judgement.results and judgement.results.last:
        yield "Last results, of the reference and today:"
        yield from (f"  {line}" for line in _side_by_side(judgement.results.last))
    if today and judgement.reason is Reason.SAME:
        yield from compared(judgement, reference, circumstances.shows_all)
        yield "Not compared:"
        yield from (f"  {line}" for line in not_compared(judgement, reference, today, circumstances))
    elif blame:
        yield from _cause(blame, circumstances.shims)
    elif follows_hashes:
        yield "\nLikely cause: the order of a set of strings. Hashed another way, the reference differs as early."
        yield "No shim can give that order back. Sort the set where the script passes it on, and verify again."
    elif today and judgement.reason not in (Reason.MAGNIFIED, Reason.UNREPEATABLE, Reason.NOT_FINITE):
        yield from _no_cause(outcome, today, circumstances)
    if on_same_data:
        yield f"\nWith the reference's data in place of today's:\n{headline(on_same_data)}"
        yield from (f"  {line}" for line in _evidence(*on_same_data[:3]))


def headline(outcome: Outcome) -> str:
    judgement, reference, today, *_ = outcome
    reason, gap = judgement.reason, judgement.gap
    if reason is Reason.REFERENCE_FAILED:
        return f"Not shown: the reference {reference.failure}"
    if reason is Reason.OTHER_PYTHON:
        return f"Not shown: the command starts the Python of {other_pythons(reference)[0]}, and not the reference's."
    if today is None:
        return "Not shown: the reference called no module and took no step, so there is nothing to compare."
    if reason is Reason.FAILED:
        return f"Different: today's run {today.failure}"
    trace = reference.traces.get(judgement.file, reference.trace)
    where = f"{place_of(gap, trace)}, first in the {gap.part.value}" if gap else ""
    until = count(gap.step - 1, "step") if gap else "; ".join(map(extent, reference.traces.values()))
    ending = ", but the run was cut short" if reference.stop else ""
    difference = judgement.results and judgement.results.difference
    result = f"{difference.file} differs" if difference and difference.file else "the script prints another result"
    return {
        Reason.SAME: f"The same as on torch {trace.versions.get('torch')}, over {until}{ending}.",
        Reason.GAP: f"Different: the runs diverge {where}.",
        Reason.RESULT: f"Different: the models agree, but {result}.",
        Reason.LENGTH: "Different: the runs are not equally long.",
        Reason.GENERATOR: "Not shown: the runs agree so far, but would go on with different random numbers.",
        Reason.NOT_FINITE: f"Not shown: there is NaN or infinity {where}.",
        Reason.MAGNIFIED: f"Not shown: rounding alone changes this model too much {where}.",
        Reason.UNREPEATABLE: f"Not shown: the reference does not repeat itself {where}.",
    }[reason]


def _versions(run: Run) -> str:
    versions = {name: trace.versions[name] for trace in run.traces.values() for name in trace.imported}
    return ", ".join(f"{name} {version}" for name, version in versions.items()) or "versions unknown"


def _about_reference(reference: Run, today: Optional[Run], circumstances: Circumstances) -> Iterator[str]:
    written_for, oldest = circumstances.written_for, circumstances.oldest
    torch = reference.trace.versions.get("torch") if reference.traces else None
    if written_for and release(written_for) < release(oldest):
        why = "itself is not run" if oldest == OLDEST else "has no wheel for this platform"
        why = f"lacks `{circumstances.lacked}`, which the code uses" if circumstances.lacked else why
        yield f"torch {written_for} {why}. The reference has the shims for what changed before {oldest}."
    if written_for and release(written_for) < release(OLDEST):
        but = "" if release(written_for) >= release("0.3") else f", not on {written_for}"
        yield f"Both sides have those, measured on 0.3.1 to 0.4.1{but}, so what they miss would not show."
    elif circumstances.lacked:
        yield "Both sides have those, so what they miss would not show."
    if "python2-syntax" in circumstances.shims:
        yield "Python 2 is not run. Both sides have our shims for it, so a fault in those would not show."
    if written_for and torch and release(torch)[:2] != max(release(written_for), release(oldest))[:2]:
        yield f"This is not the torch that the code was written for, which is {written_for}."
    met = today and circumstances.split & {
        *today.effects,
        *(each for trace in today.traces.values() for each in trace.exposed),
    }
    if met:
        yield f"The code may be for another torch than {written_for}, which matters to: {', '.join(sorted(met))}."
    yield from circumstances.remarks
    if reference.effects:
        yield f"Shims that took effect: {', '.join(sorted(reference.effects))}"


def _side_by_side(pairs: Sequence[Sequence[str]]) -> Iterator[str]:
    width = max(len(text) for pair in pairs for text in pair)
    for ours, theirs in pairs:
        if 2 * width < _WIDTH:
            yield f"{ours:{width}}  |  {theirs}"
        else:
            yield from (f"Reference: {ours[:_LONGEST_LINE]}", f"Today:     {theirs[:_LONGEST_LINE]}")


def _evidence(judgement: Judgement, reference: Run, today: Optional[Run]) -> Iterator[str]:
    reason, gap, largest = judgement.reason, judgement.gap, judgement.largest
    if today is None or reason is Reason.FAILED:
        if reason is Reason.OTHER_PYTHON:
            yield "Have it call `python` by that name alone, or install its launcher in the old stack with --also."
            return
        yield from last_words(today or reference)
        if today or "".join(reference.advice[-1:]).startswith("Next: add --"):  # `setup` cannot mend the old stack
            yield from advice(today or reference)
        return
    a, b = (run.traces.get(judgement.file, run.trace) for run in (reference, today))
    if len(reference.traces) > 1 and judgement.file:
        which = "".join(judgement.file.split(".")[1:-1]) or "the first"
        yield f"{len(reference.traces)} processes were compared; these figures are of {which}."
    if reason is Reason.SAME and largest:
        yield f"Outputs and losses differ by {largest.size:.1e} at most."
        yield f"With its weights changed by one rounding unit, the reference moves by {judgement.drift:.1e} there."
        if largest.size > FLOOR and judgement.close_steps:
            yield f"This model magnifies rounding. Up to step {judgement.close_steps} they differ by under {FLOOR:.0e}."
    elif reason is Reason.UNREPEATABLE and gap:
        yield f"The reference against itself: {gap.detail}"
        yield "The script draws on something that --seed does not fix, such as the clock or a race between workers."
        yield "If it starts workers of its own, give it just one, and verify again."
    elif reason is not Reason.SAME and gap:
        yield f"Reference against today: {gap.detail}"
        if math.isfinite(gap.size):
            yield f"That is a relative difference of {gap.size:.1e}, where rounding makes {judgement.drift:.1e}."
        if reason is Reason.MAGNIFIED:
            yield "Run again as it was, the reference repeats itself. Try a larger batch, or trained weights."
        else:
            yield from locate(a, b, gap)
            yield from suspects.library_of_layer(today, a, b, gap)
        if largest:
            yield f"Until then, outputs and losses differed by {largest.size:.1e} at most."
    elif judgement.results and judgement.results.difference:
        _, ours, theirs = judgement.results.difference
        yield f"{'Reference' if theirs else 'Reference against today'}: {ours[:_LONGEST_LINE]}"
        if theirs:
            yield f"Today:     {theirs[:_LONGEST_LINE]}"
        others = {each.file or "the output" for each in judgement.results.differences[1:]}
        if others:
            yield f"There are differences in {_some(others)} too."
    elif reason is Reason.LENGTH:
        for name, run in (("Reference:", reference), ("Today:    ", today)):
            yield f"{name} {'; '.join(map(extent, run.traces.values()))}"
    for name in judgement.generators:
        yield f"The runs have drawn differently from {GENERATORS[name]} {strayed_generators(a, b)[name]}."


def last_words(run: Run) -> Iterator[str]:
    lines = run.output.strip().splitlines()[-_LINES_OF_OUTPUT:]
    if run.traces and (run.trace.steps or run.trace.passes):
        yield f"That was after {extent(run.trace)}."
    if lines:
        yield "Its output ended with:"
        yield from (f"  {line[:_LONGEST_LINE]}" for line in lines)


def advice(run: Run) -> List[str]:
    return [line.replace("the ", "The ", line.startswith("the ")) for line in run.advice]


def _about_import(reference: Run, root: Path) -> Iterator[str]:
    name, is_absent = suspects.failed_import(reference)
    if not is_absent:
        return
    if (root / name).is_dir() or (root / f"{name}.py").exists():
        yield f"{name} is the project's own. Put {root} on PYTHONPATH, as plain Python needs it."
    elif find_spec(name):
        yield f"The old stack lacks {name}. Name its distribution with --also."
    else:
        yield f"{name} is not installed here either. Install it here, and the old stack gets it too."


def compared(judgement: Judgement, reference: Run, shows_all: bool = False) -> List[str]:
    lines, files = (judgement.results.line_count, judgement.results.files) if judgement.results else (0, [])
    stages = [stage for trace in reference.traces.values() for stage in trace.stages]
    modes = {event.is_training for trace in reference.traces.values() for event in trace.passes}
    present = {
        "initial weights": any(stage.weights or stage.of(reader.EventKind.WEIGHTS) for stage in stages),
        "batches": any(stage.batch_count for stage in stages),
        "inputs and outputs in training": True in modes,
        "inputs and outputs in evaluation": False in modes,
        "losses": any(stage.losses for stage in stages),
        "gradients": any(stage.gradients for stage in stages),
        "rates": any(stage.update and stage.update.rates for stage in stages),
        count(max(len(stage.parameters) for stage in stages), "parameter"): any(stage.parameters for stage in stages),
        count(max(len(stage.buffers) for stage in stages), "buffer"): any(stage.buffers for stage in stages),
        count(lines, "printed line"): lines,
        count(len(files), "written file") + f" ({_listed(sorted(files))})" * shows_all: files,
    }
    names = [what for what, is_there in present.items() if is_there]
    return textwrap.wrap(f"Compared: {_listed(names)}.", _WIDTH, subsequent_indent="  ")


def not_compared(
    judgement: Judgement, reference: Run, today: Run, circumstances: Optional[Circumstances] = None
) -> Iterator[str]:
    """Without `circumstances`, both runs were on this torch."""
    shows_all = bool(circumstances and circumstances.shows_all)
    trace = next((each for each in reference.traces.values() if each.ending == "stopped"), reference.trace)
    if judgement.gap:
        yield f"the model from step {judgement.gap.step} on, where rounding changes the {judgement.gap.part.value} much"
        yield "any but a gross difference in the printed and written results"
    if trace.ending == "stopped":
        yield f"the run after {extent(trace)}, where it was stopped; --steps N or --to-end goes further"
        rates = {(step.update.optimizer, *step.update.rates) for step in trace.steps if step.update}
        if not trace.steps:
            yield "training, if the script does any, since it had taken no step yet"
        elif len(rates) == len({optimizer for optimizer, *_ in rates}):
            yield "a schedule of the learning rate, if there is one, since the rate had not changed yet"
        if all(event.is_training for event in trace.passes):
            yield "evaluation, if the script does any, since it had not begun"
        causes = differences(trace, today.trace, [Kind.SILENT])
        unseen = [cause.record.id for cause in causes if cause.record.id in today.trace.exposed]
        if unseen and circumstances:
            yield f"what may yet come of a change that the source uses and only one run has: {_some(unseen)}"
    if judgement.noisy:
        yield f"biases whose gradient is only rounding, as before BatchNorm: {_some(judgement.noisy)}"
    if judgement.unmatched:
        yield f"what only one release has: {_some(judgement.unmatched)}"
    unrecorded = {what for run in (reference, today) for each in run.traces.values() for what in each.unrecorded}
    if unrecorded:
        yield f"what could not be recorded: {_some(unrecorded)}"
    sorting = {Path(file).name for (file,) in today.notes[Note.SORTED]}
    if sorting:
        yield f"the order of sets of strings, which changes with each run; both sides sorted it in {_some(sorting)}"
    earlier = suspects.earlier_files(reference, today)
    if earlier:
        names = _some(earlier, circumstances)
        yield f"what made these, which the runs read and an earlier one may have cached: {names}"
    if today.unreached:
        yield f"code that ran without the shims: {_some(today.unreached, circumstances)}"
    left_out = judgement.results.left_out if judgement.results else []
    yield from (line[:_LONGEST_LINE] for line in left_out[: None if shows_all else _NAMES_SHOWN])
    if left_out[_NAMES_SHOWN:] and not shows_all:
        hint = ", which --all lists" if circumstances else ""
        yield f"{len(left_out) - _NAMES_SHOWN} more lines or files, in whole or in part{hint}"
    yield "what the script does on a GPU"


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


def _no_cause(outcome: Outcome, today: Run, circumstances: Circumstances) -> Iterator[str]:
    if outcome.judgement.reason is Reason.FAILED and today.advice:  # which was given with its last words
        return
    yield "\nNo shim that could be switched makes the difference go away."
    met = sorted({text for (text,) in today.notes[Note.KNOWN_DIFFERENCE]})
    if met:
        yield "Known differences that the run met:"
        yield from (f"  {text}" for text in met)
    changed = suspects.changed_libraries(outcome.reference, today)
    if changed:
        versions = ", ".join(f"{name} {old} and {new}" for name, (old, new) in changed.items())
        yield from textwrap.wrap(f"Libraries whose versions differ: {versions}.", _WIDTH)
    too_new = old_libraries.too_new(changed, circumstances.written_for)
    if too_new:
        yield f"Next: `torchcompat setup` installs {_some(each.name for each in too_new)} as of the project's time."
    elif not (met or outcome.on_same_data):
        if today.effects:
            yield "It may also be a fault in one of the shims that took effect."
        yield "To report it, open an issue for torchcompat with this text and the two files that `--trace FILE` keeps."


def _some(names: Iterable[str], circumstances: Optional[Circumstances] = None) -> str:
    ordered = sorted(names)
    if circumstances and circumstances.shows_all:
        return _listed(ordered)
    more = len(ordered) - _NAMES_SHOWN
    return _listed(ordered[:_NAMES_SHOWN] + [f"{more} more"] * (more > 0))


def _listed(items: List[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
