"""The census's own judgement. `python -m matrix.census` takes the census itself."""

import os
import signal

import pytest

from matrix.census import acceptance
from matrix.census.comparison import compare
from matrix.census.isolation import Guard


def outcome(dtype="torch.float32", shape=(2,), values=(1.0, 2.0), **others):
    return {"result": (dtype, shape, list(values)), "generators": [0.5], **others}


@pytest.mark.parametrize(
    ("new", "aspect"),
    [
        (outcome(values=(1.0, 2.000001)), None),
        (outcome(values=(1.0, 2.1)), "values"),
        (outcome(values=(1.0, float("nan"))), "values"),
        (outcome(dtype="torch.float64"), "type"),
        (outcome(shape=(1, 2)), "shape"),
        (outcome(generators=[0.25]), "generators"),
        ({"error": "RuntimeError: no"}, "error"),
    ],
)
def test_comparison_names_what_differs(new, aspect):
    assert (compare(outcome(), new, "1.0") or [None])[0] == aspect


def test_bool_stands_for_uint8_only_where_comparisons_gave_bytes():
    old, new = outcome("torch.uint8", values=(0, 1)), outcome("torch.bool", values=(False, True))
    assert compare(old, new, "1.1") is None
    assert compare(old, new, "1.2")[0] == "type"


def test_a_line_accepts_only_its_names_aspects_and_pattern():
    lines = acceptance.parse("# Why.\nsin : values : ^1.0: edges\ncos : values : edges\n")
    accepted = acceptance.Difference("1.0", "torch.Tensor.sin_", "edges(4).sin_()", "values", "0 is now nan")
    changes = [{"release": "1.1"}, {"name": "torch.asin"}, {"aspect": "type"}, {"call": "floats(4).sin_()"}]
    others = [accepted._replace(**change) for change in changes]
    assert acceptance.sort_out([accepted, *others], lines) == (others, lines[1:])


@pytest.mark.parametrize("text", ["sin : values : edges", "# Why.\n\nsin : values : edges", "# Why.\nsin : values"])
def test_a_line_needs_a_reason_and_a_pattern(text):
    with pytest.raises(ValueError, match=r"accepted\.txt:\d"):
        acceptance.parse(text)


def test_no_accepted_line_is_a_blanket():
    lines = acceptance.parse(acceptance.FILE.read_text("utf-8"))
    unrelated = acceptance.Difference("0.0", "", "f(x)", "", "one is now another")
    assert lines
    assert [line for line in lines if line._replace(names=["*"], aspects=[""]).accepts(unrelated)] == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the census runs on Linux")
def test_a_call_that_kills_its_process_is_an_error_and_the_rest_go_on():
    guard = Guard()

    def work(call):
        return guard.make(call, lambda: os.kill(os.getpid(), signal.SIGKILL) if call == "fatal" else call, 60)

    assert list(guard.map(work, ["a", "fatal", "b"])) == ["a", {"error": "killed by signal 9"}, "b"]
