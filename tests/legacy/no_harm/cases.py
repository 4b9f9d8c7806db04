"""Cases that must give the same with the shims as without them. See docs/contributing/matrix.md."""

import ast
import json
import math
import re
from pathlib import Path
from typing import NamedTuple

from tests.legacy.no_harm.samples import SAMPLES
from tests.zygote import CHECKOUT
from torchcompat import versions
from torchcompat.catalog import BREAKS

FILES = sorted(Path(__file__).parent.glob("*.txt"))
_HEADING = re.compile(r"^\[([a-z0-9-]+)\](?: written for (\S+))?\n", re.MULTILINE)
_PROGRAM = """\
import collections, copy, io, math, pickle, random, sys
import numpy as np, torch, torch.nn.functional as F
from torch import nn
sys.path.append({checkout!r})
from tests.legacy.no_harm import observing
{imports}
{functions}
observing.main([{listing}])
"""


class Case(NamedTuple):
    record: str
    written_for: str
    source: str

    def is_marked(self, word):
        return bool(re.search(rf"  # (.*, )?{word}\b", self.source))

    @property
    def is_runnable(self):
        bounds = [("from", "torch", self.written_for), *re.findall(r"[#,] (from|before) (\S+) ([\d.]+)", self.source)]
        return all(versions.at_least(library, version) == (side == "from") for side, library, version in bounds)

    def as_function(self, name):
        """Its parameters are the samples that it names, and it returns the last expression."""
        tree, lines = ast.parse(self.source), self.source.splitlines()
        row, column = tree.body[-1].lineno - 1, tree.body[-1].col_offset
        if isinstance(tree.body[-1], ast.Expr):
            column = lines[row].rfind("; ", 0, column) + 2 if "; " in lines[row][:column] else 0  # 3.7 skips a "("
            lines[row] = f"{lines[row][:column]}return {lines[row][column:]}"
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        return "\n    ".join([f"def {name}({', '.join(sorted(used & set(SAMPLES)))}):", *lines])

    def __str__(self):
        return f"[{self.record}] {self.source}"


def read(file):
    """The code above the first heading, and the cases."""
    imports, *rest = _HEADING.split(file.read_text("utf-8"))
    return imports, [
        Case(record, version or _time_of(BREAKS[record]), re.sub(r"\n\.\.\. ", "\n", source.strip()))
        for record, version, section in zip(rest[::3], rest[1::3], rest[2::3])
        for source in re.split(r"\n(?!\.\.\. )", section)
        if source.strip() and not source.startswith("#")
    ]


def _time_of(record):
    """Torch 1.0, for which most shims are on, unless this one is for other code."""
    if versions.release(record.written_from) > versions.release("1.0"):
        return record.written_from
    is_early = record.library == "torch" and versions.release("0.1") < versions.release(record.since) <= (1, 0, 0)
    return "0.3" if is_early else "1.0"


def observe(zygote, folder, imports, cases, written_for=None):
    """What each case did in one process: with the shims for `written_for`, or else in plain Python."""
    program = _PROGRAM.format(
        checkout=str(CHECKOUT),
        imports=imports,
        functions="\n".join(case.as_function(f"case_{number}") for number, case in enumerate(cases)),
        listing=", ".join(f"({case.record!r}, case_{number})" for number, case in enumerate(cases)),
    )
    folder.mkdir(parents=True)
    (folder / "main.py").write_text(program, "utf-8")
    if "# for Python 2" in imports:
        (folder / "setup.cfg").write_text("[torchcompat]\npython = 2\n")
    if written_for:
        run = zygote.run("--written-for", written_for, "--quiet", "main.py", "shimmed", cwd=folder)
    else:
        run = zygote.python("main.py", cwd=folder)
    assert run.returncode == 0, run.stderr
    return dict(zip(cases, json.loads((folder / "observed.json").read_text("utf-8"))))


def harm(case, plain, shimmed):
    """What the shims changed, or "" if nothing."""
    aspects = ["error", "result", "samples", *([] if case.is_marked("acts") else ["generators"])]
    for aspect in aspects:
        if not _agree(plain[aspect], shimmed[aspect]):
            return f"{aspect}: {str(shimmed[aspect])[:400]} for {str(plain[aspect])[:400]} {shimmed['message']}"
    return "the shim reports an effect" if shimmed["reported"] and not case.is_marked("acts") else ""


def _agree(one, other):
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_agree, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-5, abs_tol=1e-6) or (math.isnan(one) and math.isnan(other))
    return one == other
