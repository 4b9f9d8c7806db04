"""`verify` reads sets of strings in sorted order."""

import builtins
from pathlib import PurePosixPath

import pytest

from torchcompat.runtime import HELPERS
from torchcompat.runtime.helpers import Helpers
from torchcompat.source.project import Project

LETTERS = list("abcdefghijklmnopqrstuvwxyz")


@pytest.fixture
def run(monkeypatch):
    helpers = Helpers([], Project([]), sorts_sets=True)
    monkeypatch.setattr(builtins, HELPERS, helpers, raising=False)

    def run(source, items=LETTERS):
        names = {"s": set(items)}
        exec(helpers.compiler.compile_source(source.encode(), "program.py"), names)
        return names["result"]

    return run


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("result = []\nfor each in s: result.append(each)", LETTERS),
        ("result = [each for each in frozenset(s) | {'a'}]", LETTERS),
        ("result = [each for _, each in enumerate({each for each in s})]", LETTERS),
        ("result = list(dict(zip(s, range(99))))", LETTERS),
        ("first, *rest = [*s]\nresult = [first, *rest]", LETTERS),
        ("result = sorted(s, key=len)", LETTERS),
        ("result = max(s, key=len)", "a"),
        ("result = ''.join(dict.fromkeys(s).keys() - {'b'})", "acdefghijklmnopqrstuvwxyz"),
        ("result = {f'{s}', str(s), '{}'.format(s)}", {f"{{{str(LETTERS)[1:-1]}}}"}),
        ("result = max(s, set(), key=len) is s", True),
        ("def filter(items): return items\nresult = filter(s) is s", True),
    ],
)
def test_each_way_to_read_one(run, source, expected):
    assert run(source) == expected


def test_items_of_several_types(run):
    items = [None, 2, 10.5, PurePosixPath("a"), "b", ("LOC", 2, None), ("LOC", 10, 11), ("PER",)]
    assert run("result = list(s)", items) == items


def test_numbers_keep_their_order(run):
    assert run("result = list(s)", [1, 8, (3, 4)]) == list({1, 8, (3, 4)})
    assert run("result = list(s)", [1, 8]) == [8, 1]


def test_what_numba_compiles_is_left_as_written(run):
    assert run("njit = lambda f: f\n@njit\ndef f(s): return list(s)\nresult = f.__code__.co_names") == ("list",)
