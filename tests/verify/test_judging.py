"""The verdict on traces whose numbers are set by hand."""

import pytest

from torchcompat.trace.reader import Event, Kind, Step, Trace, Update
from torchcompat.verify.judging import Reason, judge
from torchcompat.verify.runs import Run


def run(errors, rates=None, output=""):
    """A run whose loss is off by one of `errors` in each step."""
    trace = Trace("", {"version": 2, "seed": 1, "written_for": "1.0", "shims": []})
    trace.ending = "finished"
    for error, rate in zip(errors, rates or [0.1] * len(errors)):
        step = Step()
        step.events, step.update = [Event(Kind.LOSS, [], {}, 1 + error)], Update(0, [rate], 1, 1, 1, 0)
        trace.steps.append(step)
    return Run({"trace.jsonl": trace}, 0, output, "", frozenset(), 1, "")


EXACT = [0] * 6
MAGNIFIED = [1e-7, 1e-5, 1e-3, 1e-2, 0.1, 0.5]


def test_rounding_is_what_a_nudge_does():
    today = run([1e-7, 1e-5, 1e-3, 1e-3, 1e-3, 1e-3])
    assert judge(run(EXACT), today, [run(MAGNIFIED)]).reason is Reason.SAME
    finding = judge(run(EXACT), today, [run([1e-7] * 6)])
    assert (finding.reason, finding.gap.step) == (Reason.GAP, 3)


@pytest.mark.parametrize(
    ("today", "reason", "step"),
    [
        (run(MAGNIFIED, output="accuracy 0.91"), Reason.SAME, 5),
        (run(MAGNIFIED, output="accuracy 0.0"), Reason.PRINTED, None),
        (run(MAGNIFIED, rates=[0.1] * 5 + [0.05]), Reason.GAP, 6),
        (run(MAGNIFIED[:5]), Reason.LENGTH, None),
    ],
)
def test_what_still_counts_once_rounding_has_taken_over(today, reason, step):
    finding = judge(run(EXACT, output="accuracy 0.94"), today, [run(MAGNIFIED, output="accuracy 0.93")])
    assert (finding.reason, finding.gap and finding.gap.step) == (reason, step)


def test_nothing_is_shown_if_rounding_takes_over_at_once():
    assert judge(run(EXACT), run([0.1] * 6), [run([0.1] * 6)]).reason is Reason.UNSTABLE


def test_nan_in_todays_run_alone_is_a_difference():
    broken = run([0, float("nan")])
    assert judge(run([0, 0]), broken, []).reason is Reason.GAP
    assert judge(broken, broken, []).reason is Reason.NOT_FINITE
