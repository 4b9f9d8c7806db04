"""A notebook's code cells, read as source."""

import ast

import pytest

from tests.notebooks import notebook
from torchcompat.source.reading import Notebook, Place, Unreadable, parts


def names_in(source):
    """Each variable with its cell, line and column."""
    return [
        (
            name.id,
            *source.place(name.lineno),
            len(source.margin(name.lineno)) + source.column(name.lineno, name.col_offset),
        )
        for name in source.scopes.nodes(ast.Name)
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\n!pip install 'a\nx",
        "!wget a \\\n  b\nx",
        "if 1:\n    !ls 训练\nelse:\n    %cd ..\nx",
        "torch.load?\n??len\n?\nx",
        "x = !ls",
        "x = %env HOME",
        "%time x",
        "%timeit -n 10 -r3 x",
        "%time for a in b: pass\nx",
        "\n%%time\nx",
        "%%capture out\n!ls\nx",
        "    if 1:\n        x",
        "# coding: latin-1\n'训练', x",
        "'''\n!\n%d''' % x",
        "(1\n % x)",
        "1 \\\n != x",
        "1 != x  # why?",
        "'a', 1\r\n!ls\r\nx\r\n",
    ],
)
def test_python_among_magics_keeps_its_place(cell):
    source = Notebook(notebook("# Text", "1", cell))
    above = cell[: cell.rindex("x")].split("\n")
    assert not source.faults and names_in(source) == [("x", 3, len(above), len(above[-1]))]


@pytest.mark.parametrize("cell", ["%%bash\nfor x in *; do :; done", "%%html\n<b>x</b>", "cd ../x", "pip install x", ""])
def test_a_cell_with_no_python_is_no_fault(cell):
    source = Notebook(notebook(cell))
    assert not source.faults and not names_in(source)


def test_commands_are_listed_with_their_places():
    source = Notebook(notebook("1\n!pip install a \\\nb", "%%bash\npip install c", "pip install d"))
    assert [(str(place), command.split()) for place, command in source.commands] == [
        ("cell 1:2", ["!pip", "install", "a", "b"]),
        ("cell 2:2", ["!pip", "install", "c"]),
        ("cell 3:1", ["%pip", "install", "d"]),
    ]


def test_a_cell_that_writes_a_module_is_a_source_of_its_own():
    sources = parts(Notebook(notebook("a", "%%writefile model.py\nb", "%%writefile notes.txt\nc d")))
    assert [names_in(source) for source in sources] == [[("a", 1, 1, 0)], [("b", 2, 2, 0)]]


def test_a_cell_that_does_not_parse_is_left_out_alone():
    source = Notebook(notebook("a", "1\nprint 'old'", "(", "b"))
    assert [fault.place for fault in source.faults] == [Place(2, 2), Place(3, 1)]
    assert "Python 2" in source.faults[0].cause and [name[:2] for name in names_in(source)] == [("a", 1), ("b", 4)]


def test_another_language_is_not_taken_for_python():
    source = Notebook(notebook("x <- 1:3", metadata={"kernelspec": {"language": "R"}}))
    assert not source.faults and not names_in(source)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not valid JSON"),
        (notebook("x").replace(b' "metadata": {},\n "nb', b'<<<<<<< HEAD\n "nb'), "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (notebook("x").decode().encode("utf-16"), "not UTF-8"),
        (b'{"nbformat": 3, "worksheets": []}', "old nbformat 3"),
        (b"[]", "no nbformat"),
        (notebook("x").replace(b'"code"', b'"Code"'), "code, markdown or raw"),
        (b'{"nbformat": 4, "cells": [{"cell_type": "code", "source": [1]}]}', "list of cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_notebook_is_refused_with_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        Notebook(data)
