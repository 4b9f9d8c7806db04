"""The census's own judgement. `python -m matrix.census` takes the census itself."""

import os
import signal
from types import SimpleNamespace

import pytest

from matrix.census import acceptance, inputs, outcomes
from matrix.census.acceptance import Difference
from matrix.census.comparison import compare
from matrix.census.isolation import Guard
from matrix.record import is_written_for
from torchcompat.versions import at_least

RELEASES = ("1.0", "1.1", "1.2", "1.7")


def outcome(dtype="torch.float32", shape=(2,), values=(1.0, 2.0), **others):
    return {"result": (dtype, shape, list(values)), "generators": [0.5], **others}


@pytest.mark.parametrize(
    ("new", "result"),
    [
        (outcome(values=(1.0, 2.000001)), ""),
        (outcome(values=(0.0, 0.0)), "result: 1 is now 0 (checksum 0.000)"),
        (outcome(values=(float("nan"), 0.0)), "result: 1 is now nan (checksum 101.000)"),
        (outcome(dtype="torch.float64"), "result: torch.float32 is now torch.float64"),
        (
            outcome(shape=(1, 2), generators=[0.0]),
            "result: (2,) is now (1, 2); generators: 0.5 is now 0 (checksum 0.000)",
        ),
        ({"error": "RuntimeError: no"}, "RuntimeError: no"),
    ],
)
def test_comparison_names_all_that_differs(new, result):
    assert compare("f(x)", outcome(), new, "1.0") == result


def test_bool_stands_for_uint8_only_where_comparisons_gave_bytes():
    old, new = outcome("torch.uint8", values=(0, 1)), outcome("torch.bool", values=(False, True))
    assert [bool(compare("x > 0", old, new, release)) for release in ("1.1", "1.2")] == [False, True]


def test_uninitialised_memory_is_compared_by_type_and_shape_alone():
    old, new = (outcome(values=values, inputs=[("torch.bool", (2,), values)]) for values in ([1, 1], [0, 1]))
    assert compare("torch.empty(2, out=x)", old, new, "1.2") == ""
    assert compare("torch.empty(2)", old, outcome(shape=(1, 2), inputs=old["inputs"]), "1.2")
    assert compare("torch.ones(2, out=x)", old, new, "1.2")


def test_only_a_decomposition_may_change_signs():
    assert compare("x.svd()", outcome(), outcome(values=(-1.0, -2.0)), "1.0") == ""
    assert compare("x.svd()", outcome(), outcome(values=(-1.0, -3.0)), "1.0")
    assert compare("x.abs()", outcome(), outcome(values=(-1.0, -2.0)), "1.0")


def judged(new, release="1.0", call="f(x)", old=None):
    """Against a list that accepts one wrong value of `f(x)`."""
    known = [
        Difference(each, "f(x)", compare("f(x)", outcome(), outcome(values=(1.0, 3.0)), each)) for each in RELEASES
    ]
    accepted = list(acceptance.parse("\n".join(["# Why.", *acceptance.lines_for(known)]), "file.txt"))
    return acceptance.sort_out([Difference(release, call, compare(call, old or outcome(), new, release))], accepted)


def test_an_entry_accepts_only_its_call_releases_and_result():
    assert not judged(outcome(values=(1.0, 3.0)), "1.7")[0]
    assert not judged(outcome(values=(1.0, 3.00001)), old=outcome(values=(1.0, 2.5)))[0]  # as on another processor
    assert judged(outcome(values=(1.0, 3.0)), "1.4")[0]
    assert judged(outcome(values=(1.0, 3.0)), call="f(y)")[0]
    for other in [
        outcome(values=(1.0, 3.1)),
        outcome(values=(3.0, 1.0)),
        outcome(values=(1.0, 3.0), dtype="torch.float64"),
        outcome(values=(1.0, 3.0), generators=[0.25]),
        {"error": "RuntimeError: no"},
    ]:
        assert judged(other)[0]


def test_an_entry_that_is_not_met_is_named():
    assert judged(outcome(values=(1.0, 3.0)))[1] == [("file.txt:3", release) for release in RELEASES[1:]]


@pytest.mark.parametrize(
    "text",
    [
        "E\n    1.0 f(x)",
        "# Why.\n\nE\n    1.0 f(x)",
        "# Why.\n    1.0 f(x)",
        "# Why.\nE\n    f(x)",
        "# Why.\nE\n    1.9 f(x)",
    ],
)
def test_an_entry_needs_a_reason_a_result_and_releases(text):
    with pytest.raises(ValueError, match=r"file\.txt:\d"):
        list(acceptance.parse(text, "file.txt"))


def observed(call, **changes):
    namespace = {**vars(inputs), **changes}
    exec(outcomes.as_function(call, "call"), namespace)
    return outcomes.observe(namespace["call"])


@pytest.mark.skipif(not at_least("torchvision", "0.8"), reason="its transforms take no tensors")
def test_an_all_black_resize_fails_even_where_a_difference_is_accepted():
    class BlackResize(inputs.T.Resize):
        def forward(self, image):
            return super().forward(image) * 0

    accepted = acceptance.read()
    entries = [entry for entry, _ in accepted if entry.call.startswith("t = T.Resize(") and "octets" in entry.call]
    black = SimpleNamespace(Resize=BlackResize)
    faults = [
        Difference(release, call, compare(call, observed(call), observed(call, T=black), release))
        for release, call, _ in entries
    ]
    assert faults
    assert acceptance.sort_out(faults, accepted)[0] == faults


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the census runs on Linux")
def test_a_call_that_kills_its_process_is_an_error_and_the_rest_go_on():
    guard = Guard()

    def work(call):
        return guard.make(call, lambda: os.kill(os.getpid(), signal.SIGKILL) if call == "fatal" else call, 60)

    assert list(guard.map(work, ["a", "fatal", "b"])) == ["a", {"error": "killed by signal 9"}, "b"]


def test_what_is_accepted_against_1_0_is_accepted_against_earlier_releases():
    assert not judged(outcome(values=(1.0, 3.0)), "0.4.0")[0]
    assert judged(outcome(values=(1.0, 3.1)), "0.4.0")[0]


def test_only_0_3_may_have_a_dimension_for_one_element():
    old, new = outcome(shape=(1,), values=(1.0,)), outcome(shape=(), values=(1.0,))
    assert [bool(compare("x.sum()", old, new, release)) for release in ("0.3.1", "0.4.0")] == [False, True]


def test_the_recorder_tells_patch_releases_apart(tmp_path):
    case = tmp_path / "case.py"
    for named, versions in {"0.4": ["0.4.0", "0.4.1"], "0.4.0": ["0.4.0"], "1.1": ["1.1.0+cpu"]}.items():
        case.write_text(f"# written for torch {named}\n")
        assert [one for one in ("0.4.0", "0.4.1", "1.1.0+cpu", "1.13.1") if is_written_for(case, one)] == versions
