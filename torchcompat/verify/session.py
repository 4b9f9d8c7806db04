"""The runs that one verdict takes."""

import math
from typing import Callable, FrozenSet, List, NamedTuple, Optional, Tuple

from torchcompat.dating import signs
from torchcompat.errors import UsageError
from torchcompat.trace.gaps import Part
from torchcompat.trace.probe import Probe
from torchcompat.verify import suspects
from torchcompat.verify.blame import Blame, find_blame, progress
from torchcompat.verify.judging import Judgement, Reason, judge, judge_reference, judge_repetition
from torchcompat.verify.runs import Run, Runner, Side
from torchcompat.verify.stack import building, mending
from torchcompat.verify.stack.contents import Wanted
from torchcompat.verify.stack.releases import Stack
from torchcompat.versions import release

STEPS = 128
SECONDS = 20  # of training, after which a slow run stops sooner
_MOST_SECONDS = 1800  # for a reference that never comes to a stop
_INFERENCE_SECONDS = 1700
_WITHOUT_CAUSE = (Reason.SAME, Reason.MAGNIFIED, Reason.UNREPEATABLE)
_REPLAYED = {Part.DATA: "batches", Part.INPUT: "inputs"}


class Outcome(NamedTuple):
    judgement: Judgement
    reference: Run
    today: Optional[Run] = None
    blame: Optional[Blame] = None
    follows_hashes: bool = False  # the reference's own results depend on the order of a set
    on_same_data: "Optional[Outcome]" = None  # of today's side when it is given the reference's data


def verify(runner: Runner, old: Side, new: Side, steps: Optional[int], to_end: bool = False) -> Outcome:
    """The reference goes first, and decides how far the others go."""
    old, new = old._replace(sorts_sets=True, builds_apart=True), new._replace(sorts_sets=True)
    probe, most_seconds = first_limits(steps, to_end)
    reference = runner.run("the reference", old, probe._replace(reads_newer_files=True), most_seconds)
    refusal = judge_reference(reference)
    if refusal:
        return Outcome(refusal, reference)
    return _Session(runner, old, new, reference, *later_limits(reference, probe)).outcome()


def on_built_stack(
    stack: Stack, libraries: List[Wanted], compare_with: Callable[[str], Outcome], tell: Callable[[str], None]
) -> Tuple[Outcome, List[str]]:
    """With the remarks on the stack, which is mended while the reference fails at an import."""
    built = building.build(stack, libraries, tell)
    outcome, remarks = compare_with(built.python), []
    while outcome.judgement.reason is Reason.REFERENCE_FAILED:
        remedy = mending.remedy(*suspects.failed_import(outcome.reference), stack, libraries)
        if not remedy:
            break
        tell(f"the reference failed at an import; trying it with {remedy.library.given or remedy.library.name}")
        libraries = [*(each for each in libraries if each.name != remedy.library.name), remedy.library]
        try:
            built = building.build(stack, libraries, tell)
        except UsageError as error:
            tell(str(error))
            break
        outcome = compare_with(built.python)
        remarks.append(remedy.remark)
    return outcome, [*built.remarks, *remarks]


def later_torch(outcome: Outcome, torch: str) -> Tuple[str, Optional[str]]:
    """The name for want of which the reference crashed on `torch`, and the release that brought it, if one did."""
    has_crashed = outcome.judgement.reason is Reason.REFERENCE_FAILED
    name = suspects.missing_from_torch(outcome.reference) if has_crashed else ""
    return name, signs.next_release_with(name, torch)


def first_limits(steps: Optional[int], to_end: bool) -> Tuple[Probe, float]:
    """Where the first run stops, and after how many seconds it is given up."""
    if steps or to_end:
        return Probe(steps=steps, counts_passes=bool(steps)), math.inf
    return Probe(steps=STEPS, seconds=SECONDS, inference_seconds=_INFERENCE_SECONDS), _MOST_SECONDS


def later_limits(first: Run, probe: Probe) -> Tuple[Probe, float]:
    """The same for a run that is to go exactly as far as the first, which had `probe`."""
    stop, most_seconds = first.stop, 300 + 20 * first.seconds
    if not stop:
        return Probe(steps=probe.steps), most_seconds
    return Probe(steps=None if stop.passes else stop.steps, passes=stop.passes, limited_stage=stop.stage), most_seconds


class _Session:
    def __init__(self, runner: Runner, old: Side, new: Side, reference: Run, probe: Probe, most_seconds: float) -> None:
        self._runner, self._old, self._new, self._reference = runner, old, new, reference
        self._probe, self._old_probe = probe, probe._replace(reads_newer_files=True)
        self._most_seconds = most_seconds
        self._nudged: List[Run] = []
        self._repetition: Optional[Run] = None

    def outcome(self) -> Outcome:
        reference = self._reference
        today = self._runner.run("today's torch", self._new, self._probe, self._most_seconds)
        self._nudge(1)
        judgement = self._settled(today)
        if judgement.reason in _WITHOUT_CAUSE:
            return Outcome(judgement, reference, today)
        blame = find_blame(reference, today, judgement, self._retry)
        if blame or judgement.reason is Reason.FAILED:
            return Outcome(judgement, reference, today, blame)
        self._repeat()
        judgement = self._judge(today)
        if judgement.reason in _WITHOUT_CAUSE:
            return Outcome(judgement, reference, today)
        if _hashes_anew(reference) != _hashes_anew(today):
            label, side = "the reference with its strings hashed another way", self._old._replace(hash_seed=1)
            again = self._runner.run(label, side, self._old_probe, self._most_seconds)
            if progress(again, self._judge(again)) <= progress(today, judgement):
                return Outcome(judgement, reference, today, follows_hashes=True)
        replays = _REPLAYED.get(judgement.gap.part) if judgement.gap and judgement.reason is Reason.GAP else None
        return Outcome(judgement, reference, today, on_same_data=self._on_same_data(replays) if replays else None)

    def _settled(self, today: Run) -> Judgement:
        """The judgement, after the further runs of the reference that could change it."""
        judgement = self._judge(today)
        if judgement.needs_repetition:
            self._repeat()
            judgement = self._judge(today)
        for direction in (-1, 1):  # perturb both ways: only one may flip a ReLU
            if judgement.further_nudge:
                self._nudge(direction * judgement.further_nudge)
                judgement = self._judge(today)
        if judgement.needs_repetition:
            self._repeat()
            judgement = self._judge(today)
        return judgement

    def _judge(self, today: Run) -> Judgement:
        judgement = judge(self._reference, today, self._nudged, self._repetition)
        return judge_repetition(self._reference, self._repetition, judgement) if self._repetition else judgement

    def _nudge(self, units: int) -> None:
        label = "the reference with its weights perturbed" + " another way" * bool(self._nudged)
        probe = self._old_probe._replace(nudge=units)
        self._nudged.append(self._runner.run(label, self._old, probe, self._most_seconds))

    def _repeat(self) -> None:
        if not self._repetition:
            label, probe = "the reference again, to see what varies by itself", self._old_probe._replace(varies=True)
            self._repetition = self._runner.run(label, self._old, probe, self._most_seconds)

    def _retry(self, shims: FrozenSet[str]) -> Tuple[Run, Judgement]:
        names = ", ".join(sorted(shims)) if len(shims) <= 3 else f"{len(shims)} shims"
        side = self._new._replace(shims=self._new.shims ^ shims)
        run = self._runner.run(f"today's torch with {names} switched", side, self._probe, self._most_seconds)
        judgement = self._judge(run)
        if judgement.reason is Reason.RESULT and not self._repetition:
            self._repeat()
            judgement = self._judge(run)
        return run, judgement

    def _on_same_data(self, replays: str) -> Outcome:
        label, probe = f"the reference again, to keep its {replays}", self._old_probe._replace(replays=replays)
        saved = self._runner.run(label, self._old, probe._replace(saves_data=True), self._most_seconds)
        label, probe = f"today's torch on the reference's {replays}", self._probe._replace(replays=replays)
        today = self._runner.run(label, self._new, probe, self._most_seconds, data_of=saved)
        return Outcome(self._settled(today), self._reference, today)


def _hashes_anew(run: Run) -> bool:
    """Python 3.11 changed the hash of strings, so that no seed gives a set of them its old order."""
    return any(release(trace.versions.get("Python", "0")) >= (3, 11, 0) for trace in run.traces.values())
