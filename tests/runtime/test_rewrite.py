"""Seeded random programs of plain Python give the same results, exceptions and order of evaluation when rewritten."""

import builtins
import random
import textwrap
import traceback
import warnings
import weakref

import numpy as np
import pytest

from torchcompat.catalog import BREAKS, PYTHON2
from torchcompat.runtime import HELPERS
from torchcompat.runtime.helpers import Helpers
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.rewriting import rewrite
from torchcompat.source.project import Project

LEAVES = ["a", "b", "n", "0", "2", "-3", "1.5", "'s'", "[1, 2]", "array", "box", "box.view", "box.__hidden", "None"]
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "//", "%", "&", "|", "^", "<", "==", "is", "or")),
    *("seen({})", "seen({})", "(-{})", "(~{})", "({})[0]", "({}).data[0]", "({}).view", "({}).max()", "({}).load"),
    *("({}).data.resize_", "({}).numpy()[0]", "getattr({}, 'view', {})", "vars(box)['view']", "eval('a - b')"),
    *("[n - 1 for n in {}]", "[i for i, n in enumerate({})]", "(lambda n: n / {})({})", "len(str({}))"),
    *("({})[{}]", "({})[n]", "seen({})[a][b]", "sum(seen(i) * {} for i in [1, 2])", "[seen(n) - 1 for n in [-{}]]"),
    *("next(iter([(seen(i) + {} for i in [1])][0]))", "rebind({})", "(lambda: [seen(1) + {} for i in [1]])()"),
]
FORMS += ["(seen({}) * 2 - seen({}))", "(b * seen(n) - rebind({}) / 2 + b * {})", "(seen(1) - -{} * a < seen({}) // 3)"]
STATEMENTS = [
    *(f"{target} {sign} {{}}" for target in ("a", "n") for sign in ("=", "+=", "-=", "*=", "/=", "//=")),
    *("seen(box).view += {}", "box.__hidden -= {}", "seen(array)[seen(0):] *= {}", "seen(box)[{}] /= {}"),
    *("a, b = {}", "a, *b = {}", "for n in {}: seen(n)", "for n in range(2): a -= n * {}", "seen({})"),
    *("b += {}", "box.data[n - 1] += {}", "box.data += {}", "box.view = {}", "setattr(box, 'max', {})"),
    *("seen(sorted(locals()))", "a = 's'; a += {}", "a = b = [1]; a += {}"),
    *("box.view += (box.view - {}) * seen({}) / 2", "a = b = [1]; a += seen({}) * n", "array -= n * b"),
]
BODY = """
def rebind(value):
    {outer} b
    b = value
    return 1
a, b, n = 7, -2, 1
{statements}
seen((a, b, n, box, array))
"""
# The kinds of scope, each with the indent of the body and its word for an outer variable.
PROGRAMS = [
    ("class Program:\n  def run():\n{}\nProgram.run()", "    ", "nonlocal"),
    ("for _ in 'x':\n{}", "  ", "global"),
    ("{}", "", "global"),
    ("class Program:\n  global a, b, n, rebind\n{}", "  ", "global"),
]


class Box:
    def __init__(self):
        self.view, self.data, self._Program__hidden = 4, [5], 6

    def __getitem__(self, key):
        return [8, 9][key]

    def __setitem__(self, key, value):
        self.data.append((key, value))

    def __rsub__(self, other):
        return "reflected"

    def __repr__(self):
        return repr(vars(self))


def fill(form, choose, depth):
    parts = [choose(LEAVES) if depth == 0 else fill(choose(FORMS + ["{}"] * 9), choose, depth - 1) for _ in range(2)]
    return form.format(*parts)


def outcome(code):
    log, namespace = [], {}

    def seen(value):
        log.append("callable" if callable(value) else repr(value).split(" at 0x")[0])
        return value

    namespace.update(seen=seen, box=Box(), array=np.arange(3.0))
    try:
        exec(code, namespace)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "program.py"]
        log.append((type(error), str(error), lines))
        return log
    return [sorted(namespace), *log]


@pytest.fixture
def compiler(monkeypatch, tmp_path):
    project = Project([str(tmp_path)])
    helpers = Helpers(sorted(set(BREAKS) - PYTHON2), project, Journal(str(tmp_path / "journal"), project))
    monkeypatch.setattr(builtins, HELPERS, helpers, raising=False)
    return helpers.compiler


@pytest.mark.parametrize(("seed", "is_huge"), [(0, False), (1, False), (2, False), (3, False), (4, True)])
def test_plain_python_is_unchanged(seed, is_huge, compiler, monkeypatch):
    if is_huge:
        monkeypatch.setattr(rewrite, "_MOST_NODES", 0)
    choose = random.Random(seed).choice
    finished = 0
    for _ in range(400):
        program, indent, outer = choose(PROGRAMS[:1] + PROGRAMS)
        statements = "\n".join(fill(choose(STATEMENTS), choose, choose([0, 1, 2])) for _ in range(2))
        source = program.format(textwrap.indent(BODY.format(outer=outer, statements=statements), indent))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            expected = outcome(compile(source, "program.py", "exec"))
            assert outcome(compiler.compile_source(source.encode(), "program.py")) == expected, source
        finished += isinstance(expected[-1], str)
    assert finished > 20, "nearly every program fails, so little is compared"


@pytest.mark.parametrize(
    ("body", "is_wrapped"),
    [
        ("t = 0\nfor i in range(9): t += i * 2 / 3 - len(x)", False),
        ("s = ''\nfor line in x: s += line", False),
        ("t = 0\nfor i in x: t += i", True),
        ("t = 0\nu = t / 2\nt = x", True),
        ("t = 0\ndef g():\n nonlocal t; t = x\nt / 2", True),
        ("t = 0\n[t / 2 for t in x]", True),
        ("t = 0\nwith x as t: t / 2", True),
        ("len = x\nlen(x) / 2", True),
    ],
)
def test_arithmetic_is_left_alone_only_where_syntax_proves_it_plain(body, is_wrapped, compiler):
    source = "def f(x):\n " + body.replace("\n", "\n ")
    pending, names = [compiler.compile_source(source.encode(), "program.py")], set()
    while pending:
        code = pending.pop()
        names.update(code.co_names)
        pending.extend(constant for constant in code.co_consts if hasattr(constant, "co_names"))
    assert bool(names & {"truediv", "iadd", "mul", "sub"}) == is_wrapped


def test_a_proof_falls_along_a_chain_of_variables(compiler):
    chain = "".join(f" v{step + 1} = v{step} + 1\n" for step in range(50))
    for last, is_wrapped in (("1", False), ("x", True)):
        code = compiler.compile_source(f"def f(x):\n v0 = 0\n{chain} v0 = {last}\n v50 / 2".encode(), "program.py")
        assert ("truediv" in code.co_consts[0].co_names) == is_wrapped


@pytest.mark.parametrize(("body", "is_tested"), [("x.a += x[0] / 2", False), ("for _ in (): x / 2", True)])
def test_a_huge_file_has_inline_tests_only_in_its_loops(body, is_tested, compiler, monkeypatch):
    monkeypatch.setattr(rewrite, "_MOST_NODES", 3)
    names = compiler.compile_source(f"def f(x):\n {body}".encode(), "program.py").co_consts[0].co_names
    assert ("truediv" in names, "__class__" in names) == (True, is_tested)


def test_long_sum_compiles(compiler):
    namespace = {"x": 1}
    exec(compiler.compile_source(("y = " + " + ".join(["x"] * 400)).encode(), "program.py"), namespace)
    assert namespace["y"] == 400


def test_python_numbers_take_the_shortcut_and_all_else_the_helpers(compiler, monkeypatch):
    seen, namespace = [], {}
    monkeypatch.setattr(getattr(builtins, HELPERS), "truediv", lambda *operands: seen.append(operands) or int)
    exec(compiler.compile_source(b"def f(a, b, type=None): return a / b", "program.py"), namespace)
    assert (namespace["f"](1, 2.0), seen) == (0.5, [])
    namespace["f"](1, ["no number"])
    assert seen == [(1, ["no number"])]


@pytest.mark.parametrize(
    "statement", ["y = make() * 2", "y = make() * 2 * 3", "y = make()[0]", "y = 1; y += make()", "make().total += 1"]
)
def test_no_temporary_keeps_a_value_alive(statement, compiler):
    class Value(list):
        total = 0

        def __radd__(self, other):
            return 0

    def make():
        value = Value([1])
        made.append(weakref.ref(value))
        return value

    made, namespace = [], {}
    source = f"def f(make, made):\n {statement}\n return made[0]()"
    exec(compiler.compile_source(source.encode(), "program.py"), namespace)
    assert namespace["f"](make, made) is None


def test_generators_of_one_function_do_not_share_temporaries(compiler):
    source = b"""def f():
        inner = iter([0])
        for _ in range(3):
            inner = (next(own) + next(source) for own, source in [(iter([10 ** _]), inner)])
        return next(inner)"""
    namespace = {}
    exec(compiler.compile_source(source, "program.py"), namespace)
    assert namespace["f"]() == 111


def test_text_is_appended_to_without_a_helper(compiler, monkeypatch):
    namespace = {}
    monkeypatch.delattr(getattr(builtins, HELPERS), "iadd")
    exec(compiler.compile_source(b"def f(text, make):\n text += make()\n return text", "program.py"), namespace)
    assert [namespace["f"](kind(), kind) for kind in (str, bytes, list)] == ["", b"", []]
