"""The `[torchcompat]` section of a project's setup.cfg or tox.ini."""

import json
import os
import re
from pathlib import Path
from typing import Dict, List, NamedTuple, Optional, Tuple

from torchcompat.errors import UsageError
from torchcompat.source.text import folders_up, place_of, read_lines

_NAME = "torchcompat"
_FILES = ("setup.cfg", "tox.ini")
_KEYS = ("written-for", "python", "with", "without", "roots", "current")


class Option(NamedTuple):
    value: str
    place: str  # "setup.cfg:2", or a flag


def read_section(start: Path, root: Path) -> Dict[str, Option]:
    """The entries of the section that is nearest to `start`."""
    for path in (folder / name for folder in folders_up(start, root) for name in _FILES):
        lines = _own_lines(read_lines(path))
        entries = _parse(lines, path, root) if any(lines) else {}
        if entries:
            return entries
    return {}


def with_entries(folder: Path, entries: Dict[str, str]) -> Tuple[Path, Optional[bytes], bytes]:
    """The file for a folder's section, its bytes if it exists, and those with the entries that it lacks."""
    path = next((folder / name for name in _FILES if any(_own_lines(read_lines(folder / name)))), folder / _FILES[0])
    old = path.read_bytes() if os.path.lexists(path) else None
    encoding = json.detect_encoding(old or b"")
    text = (old or b"").decode(encoding, "surrogateescape")
    newline = "\r\n" if "\r\n" in text else "\n"
    present = read_section(folder, folder)
    lines = [f"{key} = {value}" for key, value in entries.items() if key not in present]
    # The same indent as the next line, which would else continue ours.
    header = re.search(rf"(?im)^[ \t]*\[[ \t]*{_NAME}[ \t]*\][^\r\n]*(?=\s*?([ \t]*)(?:\S|\Z))", text)
    if header:
        text = text[: header.end()] + "".join(newline + header.group(1) + line for line in lines) + text[header.end() :]
    else:
        text += newline.join([""] * (bool(text) + bool(text[-1:].strip("\n"))) + [f"[{_NAME}]", *lines, ""])
    return path, old, text.encode(encoding, "surrogateescape")


def _own_lines(lines: List[str]) -> List[str]:
    """The file without its comments and with other tools' sections blanked, so that errors in them don't stop us."""
    own: List[str] = []
    inside = False
    for line in lines:
        text = line.partition("#")[0].partition(";")[0].rstrip()
        if text.lstrip().startswith("["):
            inside = text.strip("[ \t]").lower() == _NAME
            text = "" if any(own) else f"[{_NAME}]"  # a second header goes on with the first
        own.append(text if inside else "")
    return own


def _parse(lines: List[str], path: Path, root: Path) -> Dict[str, Option]:
    import configparser  # few projects have the section

    def place(key: str) -> str:
        named = (_key(line.replace(":", "=").partition("=")[0]) for line in lines)
        return place_of(path, next(number for number, name in enumerate(named, 1) if name == key), root)

    parser = configparser.RawConfigParser()
    parser.optionxform = _key  # type: ignore[method-assign, assignment]
    takes = f"[{_NAME}] takes written-for, python, with, without, roots and current"
    try:
        parser.read_file(lines)
    except configparser.DuplicateOptionError as error:
        again = place_of(path, error.lineno or 1, root)
        raise UsageError(f"{again}: {error.option} is already set at {place(error.option)}") from None
    except configparser.ParsingError as error:
        number = error.errors[0][0]
        raise UsageError(f"{place_of(path, number, root)}: {takes}, not {lines[number - 1].strip()!r}") from None
    for key in parser[_NAME]:
        if key not in _KEYS:
            raise UsageError(f"{place(key)}: {takes}, not {key!r}")
    return {key: Option(" ".join(value.split()).strip("\"'"), place(key)) for key, value in parser[_NAME].items()}


def _key(spelled: str) -> str:
    return spelled.strip().lower().replace("_", "-")
