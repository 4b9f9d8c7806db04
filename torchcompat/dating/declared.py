"""Where a project declares the versions that it was written for."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Iterator, List, NamedTuple, Sequence, Set

from torchcompat.dating.prose import in_prose
from torchcompat.dating.spellings import in_requirement
from torchcompat.source.text import folders_up, included_by, place_of, printable, read_lines

# In order of trust. Names are in lower case, and relative to the folder that they speak for.
_KINDS = (
    r"((.*[-_.])?(requirements?|reqs|constraints)([-_.].*)?|requirements/.*)\.(txt|in|pip)|requirements|pipfile"
    r"|(.*[-_.])?(env|environments?|conda)([-_.].*)?\.ya?ml|(conda.*|environment|spec-file)\.txt",
    r"setup\.py|setup\.cfg|pyproject\.toml",
    r"(docker/)?([^/]*\.)?(dockerfile|containerfile)([-_.].*)?",
    r"(read_?me([-_.].*)?|install(ation)?\.(md|rst|txt))",
)
_README = len(_KINDS) - 1
_SUBFOLDERS = ("requirements", "docker")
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
        for kind, files in enumerate(declaring_files(folder)):
            seen: Set[str] = set()
            groups.append([claim for file in files for claim in _read(file, kind, folder, root, libraries, seen)])
    return [group for group in groups if group]


def declaring_files(folder: Path) -> List[List[Path]]:
    """The lists of requirements, the package's metadata, the Dockerfiles and the READMEs that speak for a folder."""
    names = _file_names(folder)
    kinds = [[folder / name for name in names if re.fullmatch(pattern, name.lower())] for pattern in _KINDS]
    # A conda file can have any name.
    kinds[0] += [folder / name for name in names if folder / name not in kinds[0] and _is_conda_file(folder / name)]
    return kinds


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


def _file_names(folder: Path) -> List[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    inner = [f"{name}/{below}" for name in names if name.lower() in _SUBFOLDERS for below in _file_names(folder / name)]
    return names + inner


def _is_conda_file(path: Path) -> bool:
    return path.suffix in (".yml", ".yaml") and any(line.startswith("dependencies:") for line in read_lines(path))


def _without_extras(lines: List[str]) -> List[str]:
    """A library pins its oldest torch for its tests, and is written on a later one."""
    kept, is_extra = [], False
    for line in lines:
        is_extra = bool(re.search("optional|group|dev", line)) if line.startswith("[") else is_extra
        kept.append("" if is_extra else line)
    return kept


def _read(path: Path, kind: int, home: Path, root: Path, libraries: Sequence[str], seen: Set[str]) -> Iterator[Claim]:
    if os.path.realpath(path) in seen:
        return
    seen.add(os.path.realpath(path))
    lines, is_prose = read_lines(path), kind == _README
    if path.name == "pyproject.toml":
        lines = _without_extras(lines)
    mentions = in_prose(lines, libraries) if is_prose else in_requirement(lines, libraries)
    for library, relation, version, line in mentions:
        yield Claim(library, relation, version, place_of(path, line, root), _quote(lines[line - 1], version), home)
    for included in () if is_prose else included_by(path, lines, root, ("-r", "--requirement", "-c", "--constraint")):
        yield from _read(included, kind, home, root, libraries, seen)
