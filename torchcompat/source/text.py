"""Reading a project's text files, and naming places in them."""

import io
import json
import os
import re
from pathlib import Path
from typing import Iterator, List, Sequence

from torchcompat.folders import relative

_MOST_BYTES, _LONGEST_LINE = 1 << 20, 4000


def folders_up(start: Path, root: Path) -> List[Path]:
    """The folders from that of `start` up to `root`."""
    start = Path(os.path.realpath(start))
    return [folder for folder in (start, *start.parents) if root in (folder, *folder.parents) and folder.is_dir()]


def read_text(path: Path) -> str:
    """A text file, right as far as it is ASCII or Unicode. Empty if it cannot be read."""
    try:
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            data = file.read(_MOST_BYTES)
    except OSError:
        return ""
    return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data), "replace"))  # PowerShell's `>` writes UTF-16


def read_lines(path: Path) -> List[str]:
    return [line[:_LONGEST_LINE] for line in read_text(path).split("\n")]


def included_by(path: Path, lines: Sequence[str], root: Path, options: Sequence[str]) -> Iterator[Path]:
    """The project's files that a list of requirements includes with one of these options."""
    for line in lines:
        named = re.match(rf"\s*(?:{'|'.join(options)})[\s=]*([^\s\0]+)", line)
        included = named and Path(os.path.realpath(path.parent / named.group(1)))
        if included and root in included.parents and os.path.isfile(included):
            yield included


def place_of(path: Path, line: object, root: Path) -> str:
    return printable(f"{relative(path, root)}:{line}")


def printable(text: str) -> str:
    """A repo's text on one line, without what a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
