"""A notebook's cell as plain Python: what only IPython reads is blanked, so that no line or column moves."""

import ast
import re
from typing import List, NamedTuple, Tuple

_CELL_MAGIC = re.compile(r"\s*%%(\w+|!)([^\r\n]*)")
_RUNS_ITS_BODY = ("time", "timeit", "capture", "prun", "debug")
_RUNS_A_SHELL = ("bash", "sh", "shell", "sx", "system", "script", "!")
_WRITES_A_FILE = ("writefile", "file")

_REST = r"(?:\\\r?\n|[^\r\n])*"  # of a line, and of those that a backslash joins to it
_ESCAPED = re.compile(rf"[ \t]*(?:[\w.,*()\[\] \t\"']+=[ \t]*(?=!|%[A-Za-z]))?([!%?]{_REST})")
_HELP = re.compile(r"[ \t]*([\w.*\[\]]+\?\??)[ \t]*(?![^\r\n])")
# IPython takes these without their `%`, in a cell of one line.
_BARE = re.compile(
    r"\s*((?:cat|cd|conda|cp|env|load_ext|ls|matplotlib|mkdir|mv|pip|pylab|rm|run)[ \t]+[^\s=(][^\r\n]*)\s*"
)
_TIMER = re.compile(r"%(?:time|timeit|prun)[ \t]+(?:-[nrpls][ \t]*\w+[ \t]+|-[oqtc][ \t]+)*")
_TOKEN = re.compile(
    r"""(?s)#[^\r\n]*|\"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    r"|\\\r?\n|[(\[{]|[)\]}]|\r?\n"
)


class Masked(NamedTuple):
    python: str  # as long as the cell, line for line
    commands: List[Tuple[int, str]]  # each magic or shell command, such as "!pip install six", with its line
    is_program: bool = False  # whether the cell is a file of its own, as under `%%writefile model.py`


def mask(cell: str) -> Masked:
    magic = _CELL_MAGIC.match(cell)
    if not magic:
        bare = _BARE.fullmatch(cell)
        if bare and not _is_python(bare.group(1)):
            return Masked(_blank(cell), [(_line_at(cell, bare.start(1)), f"%{bare.group(1)}")])
        return _mask_lines(cell)
    name, arguments = magic.groups()
    body = _blank(magic.group()) + cell[magic.end() :]
    if name in _RUNS_ITS_BODY:
        return _mask_lines(body)
    if name in ("python", "python3") or (name in _WRITES_A_FILE and arguments.rstrip(" \t\"'").endswith(".py")):
        return Masked(body, [], is_program=True)
    lines = enumerate(body.split("\n"), 1) if name in _RUNS_A_SHELL else ()
    return Masked(_blank(cell), [(number, f"!{line.strip()}") for number, line in lines if line.strip()])


def _mask_lines(cell: str) -> Masked:
    parts, commands = [], []
    position = 0
    while position < len(cell):
        found = _ESCAPED.match(cell, position) or _HELP.match(cell, position)
        if found:
            before = cell[position : found.start(1)]
            parts += [before, _in_place_of(found.group(1), is_assigned=bool(before.strip()))]
            commands.append((_line_at(cell, position), re.sub(r"\\\r?\n", " ", found.group(1))))
            position = found.end()
        end = _end_of_statement(cell, position)
        parts.append(cell[position:end])
        position = end
    return Masked("".join(parts), commands)


def _in_place_of(command: str, is_assigned: bool) -> str:
    """The Python that `%time` and its like are given, or else an empty string, which is valid wherever a magic is."""
    timer = _TIMER.match(command)
    if timer:
        statement = ("" if is_assigned else '"";').ljust(timer.end()) + command[timer.end() :]
        if _is_python(f"_ ={statement}" if is_assigned else statement):
            return statement
    filler = '""' if command[1:2].strip() else "0"
    return filler + _blank(command)[len(filler) :]


def _end_of_statement(cell: str, start: int) -> int:
    """Where the next line starts that is outside all strings and brackets."""
    depth = 0
    for token in _TOKEN.finditer(cell, start):
        first = token.group()[0]
        depth += (first in "([{") - (first in ")]}")
        if first in "\r\n" and depth <= 0:
            return token.end()
    return len(cell)


def _is_python(text: str) -> bool:
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
