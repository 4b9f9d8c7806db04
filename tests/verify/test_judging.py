"""The verdict on traces whose numbers are set by hand."""

from collections import defaultdict

import pytest

from torchcompat.trace.reader import Event, EventKind, Sketch, Step, Trace, Update
from torchcompat.verify import session, suspects
from torchcompat.verify.judging import Judgement, Reason, judge
from torchcompat.verify.runs import Run


def run(errors, rates=None, output=""):
    """A run whose loss is off by one of `errors` in each step."""
    trace = Trace("", {"version": 2, "seed": 1, "written_for": "1.0", "shims": []})
    trace.ending = "finished"
    for error, rate in zip(errors, rates or [0.1] * len(errors)):
        step = Step()
        step.events, step.update = [Event(EventKind.LOSS, [], {}, 1 + error)], Update(0, [rate], 1, 1, 1, 0)
        trace.steps.append(step)
    return Run({"trace.jsonl": trace}, 0, output, defaultdict(list))


EXACT = [0] * 6
MAGNIFIED = [1e-7, 1e-5, 1e-3, 1e-2, 0.1, 0.5]


def test_rounding_is_what_a_nudge_does():
    today = run([1e-7, 1e-5, 1e-3, 1e-3, 1e-3, 1e-3])
    assert judge(run(EXACT), today, [run(MAGNIFIED)]).reason is Reason.SAME
    judgement = judge(run(EXACT), today, [run([1e-7] * 6)])
    assert (judgement.reason, judgement.gap.step) == (Reason.GAP, 3)


@pytest.mark.parametrize(
    ("today", "reason", "step"),
    [
        (run(MAGNIFIED, output="accuracy 0.91"), Reason.SAME, 5),
        (run(MAGNIFIED, output="accuracy 0.0"), Reason.RESULT, None),
        (run(MAGNIFIED, rates=[0.1] * 5 + [0.05]), Reason.GAP, 6),
        (run(MAGNIFIED[:5]), Reason.LENGTH, None),
    ],
)
def test_what_still_counts_once_rounding_has_taken_over(today, reason, step):
    judgement = judge(run(EXACT, output="accuracy 0.94"), today, [run(MAGNIFIED, output="accuracy 0.93")])
    assert (judgement.reason, judgement.gap and judgement.gap.step) == (reason, step)


def test_nothing_is_shown_if_rounding_takes_over_at_once():
    assert judge(run(EXACT), run([0.1] * 6), [run([0.1] * 6)]).reason is Reason.MAGNIFIED


def test_nan_in_todays_run_alone_is_a_difference():
    broken = run([0, float("nan")])
    assert judge(run([0, 0]), broken, []).reason is Reason.GAP
    assert judge(broken, broken, []).reason is Reason.NOT_FINITE


def with_bias(gradients):
    """A run whose bias has one of these gradients in each step, beside a weight's of 1."""
    found = run([0] * len(gradients))
    for step, gradient in zip(found.trace.steps, gradients):
        step.gradients = step.parameters = [tensor("weight", 1, (4, 4)), tensor("bias", gradient)]
    return found


def tensor(name, norm, shape=(4,)):
    return Sketch(name, shape, (norm, norm, 0.0), False, 0, 0)


@pytest.mark.parametrize(("first", "noisy"), [(2e-5, {"bias"}), (1e-5, {"bias"}), (1.00001e-5, set())])
def test_a_gradient_that_was_once_close_is_no_noise(first, noisy):
    assert judge(with_bias([1e-5, 1e-5]), with_bias([first, 2e-5]), []).noisy == noisy


@pytest.mark.parametrize(("step", "reason"), [(1, Reason.MAGNIFIED), (3, Reason.SAME)])
def test_a_copy_of_trained_weights_may_drift_as_they_do(step, reason):
    def with_copy(norm):
        found = run(EXACT)
        found.trace.steps[step - 1].events.append(Event(EventKind.WEIGHTS, [tensor("copy", norm)], {}))
        return found

    assert judge(with_copy(1), with_copy(1.1), [with_copy(1.2)]).reason is reason
    assert judge(with_copy(1), with_copy(1.1), [with_copy(1.001)]).reason is Reason.GAP


@pytest.mark.parametrize(
    ("shape", "error", "reason"), [((1,), 2**-25, Reason.SAME), ((1,), 2e-7, Reason.GAP), ((4, 4), 2**-25, Reason.GAP)]
)
def test_a_bias_whose_terms_cancel_keeps_the_rounding_of_their_sum(shape, error, reason):
    def with_gradient(norm):
        result = run([0])
        (step,) = result.trace.steps
        step.gradients = [Sketch("large", (4, 4), (1e-2, 0, 0)), Sketch("small", shape, (norm, 0, 0))]
        step.parameters = [sketch._replace(numbers=(1, 0, 0)) for sketch in step.gradients]
        return result

    reference = with_gradient(1.138e-4)
    assert judge(reference, with_gradient(1.138e-4 + error), [reference]).reason is reason


@pytest.mark.parametrize(("output", "reason"), [(1.001, Reason.SAME), (1, Reason.GAP)])
def test_a_buffer_may_drift_as_the_outputs_do(output, reason):
    def with_statistics(output, variance):
        found = run([0])
        (step,) = found.trace.steps
        step.events.insert(0, Event(EventKind.PASS, [tensor("output", output)], {}))
        step.buffers = [tensor("running_var", variance)]
        return found

    assert judge(with_statistics(1, 1), with_statistics(1, 1.005), [with_statistics(output, 1)]).reason is reason


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ("ModuleNotFoundError: No module named 'sgan'", ("sgan", True)),
        ("ModuleNotFoundError: No module named 'torchtext.legacy'", ("torchtext", False)),
        ("AttributeError: module 'torchtext.data.utils' has no attribute 'split'", ("torchtext", False)),
        ("AttributeError: Can't get attribute 'Field' on <module 'torchtext' from '/x.py'>", ("torchtext", False)),
        ("ImportError: cannot import name 'Box' from 'gym' (/x.py)", ("gym", False)),
        ("AttributeError: 'Net' object has no attribute 'module'", ("", False)),
    ],
)
def test_the_package_that_lacked_a_name(error, expected):
    assert suspects.failed_import(Run({}, 1, f"Traceback\n{error}\n", {})) == expected


@pytest.mark.parametrize(
    ("error", "torch", "later"),
    [
        ("AttributeError: 'Tensor' object has no attribute 'T'", "1.0.1", "1.2"),
        ("AttributeError: module 'torch' has no attribute 'bool'", "1.0.1", "1.1"),
        ("AttributeError: 'Tensor' object has no attribute 'bool'", "1.1.0", "1.2"),
        ("AttributeError: module 'torch.nn' has no attribute 'SiLU'", "1.4.0", "1.7"),
        ("AttributeError: 'StepLR' object has no attribute 'get_last_lr'", "1.1.0", "1.4"),
        ("ModuleNotFoundError: No module named 'torch.utils.tensorboard'", "1.0.1", "1.1"),
        ("ImportError: cannot import name 'AdamW' from 'torch.optim' (/x.py)", "1.1.0", "1.2"),
        ("ImportError: cannot import name 'AdamW' from 'torchtools' (/x.py)", "1.1.0", None),
        ("AttributeError: 'Tensor' object has no attribute 'T'", "1.2.0", None),
        ("AttributeError: 'Tensor' object has no attribute 'typo'", "1.0.1", None),
        ("AttributeError: 'Net' object has no attribute 'T'", "1.0.1", None),
    ],
)
def test_the_torch_that_has_the_name_which_the_reference_lacked(error, torch, later):
    crashed = session.Outcome(Judgement(Reason.REFERENCE_FAILED), Run({}, 1, f"Traceback\n{error}\n", {}))
    assert session.later_torch(crashed, torch)[1] == later
    assert session.later_torch(crashed._replace(judgement=Judgement(Reason.SAME)), torch)[1] is None
