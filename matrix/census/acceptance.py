"""The differences that do not fail the census: the catalog's explained records, and the lines of accepted.txt."""

import fnmatch
import re
from pathlib import Path
from typing import NamedTuple

from matrix.census.comparison import ASPECTS
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind

FILE = Path(__file__).with_name("accepted.txt")


class Difference(NamedTuple):
    release: str
    name: str
    call: str
    aspect: str
    detail: str


class Line(NamedTuple):
    number: int
    names: list
    aspects: list
    pattern: str

    def accepts(self, difference):
        return (
            difference.aspect in self.aspects
            and any(_is_named(difference.name, name) for name in self.names)
            and bool(re.search(self.pattern, f"{difference.release}: {difference.call} -> {difference.detail}", re.S))
        )


def _is_named(dotted, pattern):
    """A pattern without a dot is for the last part, so `sin` is also the method, and `sin_`."""
    if "." in pattern:
        return fnmatch.fnmatchcase(dotted, pattern)
    last = dotted.rpartition(".")[2]
    return fnmatch.fnmatchcase(last, pattern) or fnmatch.fnmatchcase(last, f"{pattern}_")


def parse(text):
    lines, has_reason = [], False
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            has_reason = line.startswith("#")
            continue
        fields = [field.strip() for field in line.split(" : ", 2)]
        if not has_reason:
            raise ValueError(f"{FILE.name}:{number}: no reason stands above this line")
        if len(fields) < 3 or not set(fields[1].split()) <= set(ASPECTS):
            raise ValueError(f"{FILE.name}:{number}: expected 'NAMES : ASPECTS : PATTERN', with aspects of {ASPECTS}")
        lines.append(Line(number, fields[0].split(), fields[1].split(), fields[2]))
    return lines


def is_explained(difference):
    errors = (error for record in BREAKS.values() if record.kind is Kind.EXPLAINED for error in record.errors)
    return difference.aspect == "error" and any(re.search(error, difference.detail) for error in errors)


def sort_out(differences, lines):
    """The differences that nothing accepts, and the lines that accept nothing."""
    left, used = [], set()
    for difference in differences:
        accepting = {line.number for line in lines if line.accepts(difference)}
        used |= accepting
        if not accepting and not is_explained(difference):
            left.append(difference)
    return left, [line for line in lines if line.number not in used]
