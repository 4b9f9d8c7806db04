"""The runs that one verdict takes."""

import math
from typing import FrozenSet, List, NamedTuple, Optional, Tuple

from torchcompat.trace.probe import Probe
from torchcompat.verify.blame import Blame, find_blame, progress
from torchcompat.verify.judging import Finding, Reason, judge, judge_reference
from torchcompat.verify.runs import Run, Runner, Side
from torchcompat.versions import release

STEPS = 128
SECONDS = 20  # of work, after which a slow run stops sooner
_MOST_SECONDS = 1800  # for a reference that never comes to a stop
_WITHOUT_CAUSE = (Reason.SAME, Reason.UNSTABLE)


class Outcome(NamedTuple):
    finding: Finding
    reference: Run
    today: Optional[Run] = None
    blame: Optional[Blame] = None
    follows_hashes: bool = False  # the reference's own results depend on the order of a set


def verify(runner: Runner, old: Side, new: Side, steps: Optional[int]) -> Outcome:
    """The reference goes first, and decides how far the others go."""
    first = Probe(counts_passes=True) if steps else Probe(seconds=SECONDS)
    reference = runner.run("the reference", old, steps or STEPS, first, math.inf if steps else _MOST_SECONDS)
    refusal = judge_reference(reference)
    if refusal:
        return Outcome(refusal, reference)

    probe = Probe(passes=reference.trace.stopped_at_pass)
    was_stopped_at_step = reference.trace.ending == "stopped" and not probe.passes
    limit = len(reference.trace.steps) if was_stopped_at_step else steps or STEPS
    most_seconds = 300 + 20 * reference.seconds
    nudged: List[Run] = []

    def nudge(units: int) -> None:
        label = "the reference with its weights nudged" + " another way" * bool(nudged)
        nudged.append(runner.run(label, old, limit, probe._replace(nudge=units), most_seconds))

    def retry(shims: FrozenSet[str]) -> Tuple[Run, Finding]:
        names = ", ".join(sorted(shims)) if len(shims) <= 3 else f"{len(shims)} shims"
        side = new._replace(shims=new.shims ^ shims)
        run = runner.run(f"today's torch with {names} switched", side, limit, probe, most_seconds)
        return run, judge(reference, run, nudged)

    today = runner.run("today's torch", new, limit, probe, most_seconds)
    nudge(1)
    finding = judge(reference, today, nudged)
    for direction in (-1, 1):  # what one of them leaves untipped, the other tips
        if finding.further_nudge:
            nudge(direction * finding.further_nudge)
            finding = judge(reference, today, nudged)
    if finding.reason in _WITHOUT_CAUSE:
        return Outcome(finding, reference, today)
    blame = find_blame(reference, today, finding, retry)
    if not blame and finding.reason is not Reason.FAILED and _hashes_anew(reference) != _hashes_anew(today):
        label, side = "the reference with its strings hashed another way", old._replace(hash_seed=1)
        again = runner.run(label, side, limit, probe, most_seconds)
        is_as_early = progress(again, judge(reference, again, nudged)) <= progress(today, finding)
        return Outcome(finding, reference, today, follows_hashes=is_as_early)
    return Outcome(finding, reference, today, blame)


def _hashes_anew(run: Run) -> bool:
    """Python 3.11 changed the hash of strings, so that no seed gives a set of them its old order."""
    return any(release(trace.versions.get("Python", "0")) >= (3, 11, 0) for trace in run.traces.values())
