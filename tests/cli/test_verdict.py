"""The next step with which a verdict of `verify` ends."""

import collections
from pathlib import Path

import pytest

from tests.runtime.projects import write
from tests.verify.test_judging import run as run_with_errors
from torchcompat.cli import verdict
from torchcompat.trace.probe import Note
from torchcompat.verify.judging import Judgement, Reason
from torchcompat.verify.results.comparing import ResultComparison
from torchcompat.verify.runs import Run
from torchcompat.verify.session import Outcome


@pytest.mark.parametrize(
    ("library", "step"), [("timm", "Next: `torchcompat setup` installs timm"), ("tqdm", "To report it, open an issue")]
)
def test_a_framework_that_is_too_new_comes_before_an_issue(tmp_path, monkeypatch, library, step):
    def run(version):
        metadata = {"METADATA": f"Name: {library}\nVersion: {version}\n", "RECORD": f"{library}/__init__.py,,"}
        write(tmp_path / version / f"{library}-{version}.dist-info", metadata)
        notes = {Note.IMPORTED: [[library]], Note.SEARCH_PATH: [[str(tmp_path / version)]]}
        return Run({}, 0, "", collections.defaultdict(list, notes))

    outcome = Outcome(Judgement(Reason.RESULT), run("0.1.14"), run("1.0.12"))
    monkeypatch.syspath_prepend(tmp_path / "1.0.12")
    circumstances = verdict.Circumstances("1.4", "1.0", frozenset(), frozenset(), [], False, Path())
    *_, versions, last = verdict._no_cause(outcome, outcome.today, circumstances)
    assert versions == f"Libraries whose versions differ: {library} 0.1.14 and 1.0.12." and last.startswith(step)


@pytest.mark.parametrize(("written_for", "basis"), [("0.4.1", "0.4.1, so"), ("0.2", "0.4.1, not on 0.2, so")])
def test_a_verdict_for_early_code_says_what_its_reference_rests_on(written_for, basis):
    reference = Run({}, 0, "", collections.defaultdict(list))
    circumstances = verdict.Circumstances(written_for, "1.0", frozenset(), frozenset(), [], False, Path())
    stand_in, shims = verdict._about_reference(reference, None, circumstances)
    assert "shims for what changed before 1.0" in stand_in and basis in shims
    assert not list(verdict._about_reference(reference, None, circumstances._replace(written_for="1.0")))


def test_a_verdict_says_why_a_later_torch_stands_in():
    reference = Run({}, 0, "", collections.defaultdict(list))
    circumstances = verdict.Circumstances("1.0", "1.2", frozenset(), frozenset(), [], False, Path(), "T")
    assert list(verdict._about_reference(reference, None, circumstances)) == [
        "torch 1.0 lacks `T`, which the code uses. The reference has the shims for what changed before 1.2.",
        "Both sides have those, so what they miss would not show.",
    ]


def test_a_verdict_tells_of_the_process_that_trains_and_not_only_of_the_first():
    printed = [("", "rate 0.125\n"), ("1", "loss 2.375\n"), ("1", "loss 2.125\n"), ("2", "seed 1.125\n")]
    notes = collections.defaultdict(list, {Note.PRINTED: [(rank, rank, True, text) for rank, text in printed]})
    run = Run({**run_with_errors([]).traces, "child": run_with_errors([0]).trace}, 0, "", notes)
    results = ResultComparison(run, run, [], 1e-7)
    assert [ours for ours, _ in results.last] == ["loss 2.375", "loss 2.125"]
    assert verdict.compared(Judgement(Reason.SAME, results=results), run) == [
        "Compared: losses, rates and 4 printed lines."
    ]
