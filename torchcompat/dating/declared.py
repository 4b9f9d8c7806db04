"""Where a project declares the versions that it was written for."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Iterator, List, NamedTuple, Sequence, Set

from torchcompat.dating.prose import in_prose
from torchcompat.dating.spellings import in_requirement
from torchcompat.source import manifests
from torchcompat.source.text import folders_up, included_by, place_of, printable, read_lines

_INSTALLS = r"\s*(?:[!%].*?)?\b(?:pip3?|conda|mamba)\s.*\binstall\b"
_LONGEST_QUOTE, _MARGIN = 70, 25  # characters; a longer line is cut to a margin around the version


class Claim(NamedTuple):
    library: str
    relation: str  # "==", ">=", "<=" or "<"
    version: str
    place: str  # "requirements.txt:23"
    text: str  # the words around the version
    home: Path  # the folder that it speaks for

    @property
    def says(self) -> str:
        return f'{self.place} says "{self.text}"'


def claims(start: Path, root: Path, libraries: Sequence[str]) -> List[List[Claim]]:
    """What the project says of `libraries`, in groups of equal weight: the nearest and most trusted first."""
    groups = [list(_in_notebook(start, root, libraries))] if start.suffix == ".ipynb" else []
    for folder in folders_up(start, root):
        found = manifests.manifests_in(folder)
        for files in found:
            seen: Set[str] = set()
            is_prose = files is found.readmes
            groups.append([claim for file in files for claim in _read(file, is_prose, folder, root, libraries, seen)])
    return [group for group in groups if group]


def _in_notebook(path: Path, root: Path, libraries: Sequence[str]) -> Iterator[Claim]:
    """The versions in its lines such as ``!pip install torch==1.2.0``."""
    from torchcompat.source.notebook import BadNotebook, code_cells

    path = Path(os.path.realpath(path))
    with suppress(OSError, BadNotebook):
        for cell, text in code_cells(path.read_bytes()).items():
            lines = text.replace("\\\n", " ").split("\n")
            installs = [line if re.match(_INSTALLS, line) else "" for line in lines]
            for library, relation, version, line in in_requirement(installs, libraries):
                place = place_of(path, f"cell {cell}:{line}", root)
                yield Claim(library, relation, version, place, _quote(lines[line - 1], version), path.parent)


def _quote(line: str, version: str) -> str:
    text = " ".join(printable(re.sub(r"\]\([^)\s]*\)", "]", line)).split()).lstrip("-*+># ").strip(",'\" ")
    mention = re.search(rf"(?i)torch.{{0,30}}?{re.escape(version)}\+?", text)
    if len(text) <= _LONGEST_QUOTE:
        return text
    start, stop = mention.span() if mention else (0, 0)
    # Whole words, where the language has spaces.
    before = text[:start] if start <= _MARGIN else "..." + text[start - _MARGIN : start].split(" ", 1)[-1]
    after = text[stop:] if len(text) - stop <= _MARGIN else text[stop : stop + _MARGIN].rsplit(" ", 1)[0] + "..."
    return before + text[start:stop] + after


def _read(
    path: Path, is_prose: bool, home: Path, root: Path, libraries: Sequence[str], seen: Set[str]
) -> Iterator[Claim]:
    if os.path.realpath(path) in seen:
        return
    seen.add(os.path.realpath(path))
    lines = read_lines(path)
    numbers = list(range(1, len(lines) + 1))
    if manifests.is_structured(path) and not is_prose:
        with suppress(ValueError):  # a broken file still shows its versions
            listed = manifests.dependencies(path)
            lines, numbers = [one.text for one in listed], [one.line for one in listed]
    for library, relation, version, line in (in_prose if is_prose else in_requirement)(lines, libraries):
        place = place_of(path, numbers[line - 1], root)
        yield Claim(library, relation, version, place, _quote(lines[line - 1], version), home)
    for included in () if is_prose else included_by(path, lines, root, ("-r", "--requirement", "-c", "--constraint")):
        yield from _read(included, False, home, root, libraries, seen)
