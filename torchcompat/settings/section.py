"""The `[torchcompat]` section of a project's setup.cfg or tox.ini."""

from pathlib import Path
from typing import Dict, List, NamedTuple

from torchcompat.errors import UsageError
from torchcompat.source.text import folders_up, place_of, read_lines

_NAME = "torchcompat"
_KEYS = ("written-for", "with", "without")


class Entry(NamedTuple):
    value: str
    place: str  # "setup.cfg:2", or a flag


def read_section(start: Path, root: Path) -> Dict[str, Entry]:
    """The entries of the section that is nearest to `start`."""
    for path in (folder / name for folder in folders_up(start, root) for name in ("setup.cfg", "tox.ini")):
        lines = _own_lines(read_lines(path))
        entries = _parse(lines, path, root) if any(lines) else {}
        if entries:
            return entries
    return {}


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


def _parse(lines: List[str], path: Path, root: Path) -> Dict[str, Entry]:
    import configparser  # few projects have the section

    def place(key: str) -> str:
        named = (_key(line.replace(":", "=").partition("=")[0]) for line in lines)
        return place_of(path, next(number for number, name in enumerate(named, 1) if name == key), root)

    parser = configparser.RawConfigParser()
    parser.optionxform = _key  # type: ignore[method-assign, assignment]
    takes = f"[{_NAME}] takes written-for, with and without"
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
    return {key: Entry(" ".join(value.split()).strip("\"'"), place(key)) for key, value in parser[_NAME].items()}


def _key(spelled: str) -> str:
    return spelled.strip().lower().replace("_", "-")
