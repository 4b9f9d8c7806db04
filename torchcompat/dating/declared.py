"""Where a project declares the versions that it was written for."""

import json
import os
import re
from pathlib import Path
from typing import Iterator, List, NamedTuple, Sequence, Set

from torchcompat.dating.spellings import Mention, in_prose, in_requirement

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
_MOST_BYTES = 1 << 20


class Claim(NamedTuple):
    library: str
    relation: str  # "==", ">=", "<=" or "<"
    version: str
    place: str  # "requirements.txt:23"


def claims(start: Path, root: Path, libraries: Sequence[str]) -> List[List[Claim]]:
    """What the project says of `libraries`, in groups of equal weight: the nearest and most trusted first."""
    groups = []
    for folder in folders_up(start, root):
        names = _file_names(folder)
        for kind, pattern in enumerate(_KINDS):
            seen: Set[str] = set()
            files = [folder / name for name in names if re.fullmatch(pattern, name.lower())]
            if kind == 0:  # a conda file can have any name
                files += [folder / name for name in names if _is_conda_file(folder / name)]
            groups.append([claim for file in files for claim in _read(file, kind == _README, root, libraries, seen)])
    return [group for group in groups if group]


def folders_up(start: Path, root: Path) -> List[Path]:
    """The folders from that of `start` up to `root`."""
    start = Path(os.path.realpath(start))
    return [folder for folder in (start, *start.parents) if root in (folder, *folder.parents) and folder.is_dir()]


def read_lines(path: Path) -> List[str]:
    """The lines of a text file, right as far as they are ASCII or Unicode. Empty if it cannot be read."""
    try:
        if not path.is_file():
            return []
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES)
    except OSError:
        return []
    text = data.decode(json.detect_encoding(data), "replace")  # PowerShell's `pip freeze >` writes UTF-16
    return re.split(r"\r\n|\r|\n", text)


def place_of(path: Path, line: int, root: Path) -> str:
    return f"{Path(os.path.relpath(path, root)).as_posix()}:{line}"


def _file_names(folder: Path) -> List[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    inner = [f"{name}/{below}" for name in names if name.lower() in _SUBFOLDERS for below in _file_names(folder / name)]
    return names + inner


def _is_conda_file(path: Path) -> bool:
    return path.suffix in (".yml", ".yaml") and any(line.startswith("dependencies:") for line in read_lines(path))


def _read(path: Path, is_prose: bool, root: Path, libraries: Sequence[str], seen: Set[str]) -> Iterator[Claim]:
    if os.path.realpath(path) in seen:
        return
    seen.add(os.path.realpath(path))
    lines = read_lines(path)
    mentions: Iterator[Mention] = in_prose(lines, libraries) if is_prose else in_requirement(lines, libraries)
    for library, relation, version, line in mentions:
        yield Claim(library, relation, version, place_of(path, line, root))
    for words in () if is_prose else map(str.split, lines):
        if len(words) > 1 and words[0] in ("-r", "-c", "--requirement", "--constraint"):
            included = Path(os.path.realpath(path.parent / words[1]))
            if root in included.parents:
                yield from _read(included, False, root, libraries, seen)
