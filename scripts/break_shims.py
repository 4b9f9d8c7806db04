"""Break a seeded sample of shims, one at a time, and count how many of the faults the no-harm cases catch.

Run it from the checkout: ``python -m scripts.break_shims --seed 1``. See docs/contributing/matrix.md.
"""

import argparse
import ast
import inspect
import random
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tests.legacy.no_harm.cases import FILES, harm, observe, read
from tests.legacy.no_harm.observing import wrappers
from tests.zygote import Zygote
from torchcompat.catalog import BREAKS

ACTS, DROPS, RETURNS = "acts where it should not", "drops arguments", "returns something else"
# Runs the broken source in the place of its module's. Shims look their wrappers up when they are first needed.
_PRELUDE = """
import importlib
{imports}
module = importlib.import_module({module!r})
exec(compile({source!r}, module.__file__, "exec"), vars(module))
"""


class Mutant(NamedTuple):
    kind: str
    module: object
    node: ast.AST
    text: str  # what takes the node's place

    def source(self):
        lines = inspect.getsource(self.module).encode().splitlines(keepends=True)
        start = sum(map(len, lines[: self.node.lineno - 1])) + self.node.col_offset
        end = sum(map(len, lines[: self.node.end_lineno - 1])) + self.node.end_col_offset
        whole = b"".join(lines)
        return (whole[:start] + self.text.encode() + whole[end:]).decode()

    def __str__(self):
        return f"{self.module.__name__}:{self.node.lineno}: {ast.unparse(self.node)} -> {self.text}"


def mutants(record):
    """Every fault that can be put into the functions which are this record's wrappers."""
    found = {}
    for wrapper in wrappers(record):
        module = inspect.getmodule(wrapper)
        for function in vars(wrapper).values() if isinstance(wrapper, type) else [wrapper]:
            if hasattr(function, "__code__"):
                for kind, node, text in _faults(_definition(module, function)):
                    found[module.__name__, node.lineno, node.col_offset, text] = Mutant(kind, module, node, text)
    return [found[key] for key in sorted(found)]


def _definition(module, function):
    functions = [node for node in ast.walk(ast.parse(inspect.getsource(module))) if isinstance(node, ast.FunctionDef)]
    line = function.__code__.co_firstlineno
    return next(node for node in functions if line in (node.lineno, *(each.lineno for each in node.decorator_list)))


def _faults(function):
    """In the code that lets other calls pass. What a shim does with its own call is for matrix/cases to test."""
    for node in ast.walk(function):
        if isinstance(node, ast.If) and any(map(_notes_an_effect, node.body)):
            yield from ((ACTS, part, "True") for part in _parts(node.test, ast.And))
        elif isinstance(node, ast.If) and _passes_on(node.body[0]):
            yield from ((ACTS, part, "False") for part in _parts(node.test, ast.Or))
    for statement in ast.walk(function):
        if isinstance(statement, (ast.Return, ast.Expr, ast.Assign)) and _is_original(statement.value):
            call = statement.value
            if not _follows_an_effect(function, statement):
                yield from ((DROPS, each.value, "()") for each in call.args if isinstance(each, ast.Starred))
                yield from ((DROPS, each.value, "{}") for each in call.keywords if each.arg is None)
                if isinstance(statement, ast.Return):
                    yield RETURNS, call, f"[{ast.unparse(call)}]"


def _parts(test, joined_by):
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, joined_by) else [test]


def _is_original(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "original"


def _notes_an_effect(statement):
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("effects.note(")


def _passes_on(statement):
    if isinstance(statement, ast.Return):
        return _is_original(statement.value) or isinstance(statement.value, ast.Name)
    return isinstance(statement, ast.Raise) and statement.exc is None


def _follows_an_effect(function, statement):
    blocks = [getattr(node, "body", None) for node in ast.walk(function)]
    around = [block for block in blocks if isinstance(block, list) and any(statement in ast.walk(n) for n in block)]
    return any(_notes_an_effect(node) and node.lineno < statement.lineno for block in around for node in block)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=150, help="how many records to break (default: %(default)s)")
    options = parser.parse_args()
    draw, zygote, tried, caught = random.Random(options.seed), Zygote(), Counter(), Counter()
    by_record = {}
    for imports, cases in map(read, FILES):
        for case in cases:
            if case.is_runnable:
                by_record.setdefault(case.record, (imports, []))[1].append(case)
    faults = {name: mutants(BREAKS[name]) for name in sorted(by_record)}
    names = [name for name in faults if faults[name]]
    print(f"{sum(map(len, faults.values()))} faults are possible, in {len(names)} records")
    with tempfile.TemporaryDirectory() as folder:
        for name in draw.sample(names, min(options.count, len(names))):
            mutant = draw.choice(faults[name])
            is_caught = _is_caught(zygote, Path(folder, name), mutant, *by_record[name])
            tried[mutant.kind] += 1
            caught[mutant.kind] += is_caught
            if not is_caught:
                print(f"missed [{name}] {mutant}", flush=True)
    zygote.close()
    for kind in sorted(tried):
        print(f"{kind}: {caught[kind]} of {tried[kind]}")
    print(f"caught {sum(caught.values())} of {sum(tried.values())}")


def _is_caught(zygote, folder, mutant, imports, cases):
    def fails(name, source):
        prelude = _PRELUDE.format(imports=imports, module=mutant.module.__name__, source=source)
        for version in sorted({case.written_for for case in cases}):
            batch = [case for case in cases if case.written_for == version]
            observed = observe(zygote, folder / name / version, prelude, batch, version)
            if any(harm(case, plain[case], shimmed) for case, shimmed in observed.items()):
                return True
        return False

    plain = observe(zygote, folder / "plain", imports, cases)
    if fails("whole", inspect.getsource(mutant.module)):
        raise SystemExit(f"the cases of {cases[0].record} fail with no fault put in")
    return fails("broken", mutant.source())


if __name__ == "__main__":
    main()
