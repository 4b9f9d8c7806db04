"""The lines that `torchcompat requirements` prints, for `pip install -r`."""

from pathlib import Path
from typing import Iterator, List

from torchcompat.folders import relative
from torchcompat.requirements.selection import Choice, Selection
from torchcompat.source.text import printable

_COLUMN = 28


def listing(start: Path) -> List[str]:
    """Whatever comes from the project's own files is a parsed requirement, or stands in a comment."""
    selection = Selection(start)
    lines = [
        "# What this project needs under `torchcompat run`, for `pip install -r`.",
        "# Old pins are dropped, unless a comment gives the reason for one.",
        *map(_line, selection.wanted),
        *_section("A list cannot do these, and `torchcompat setup` does.", list(_beyond_a_list(selection))),
        *_section("Optional: the code goes on without these.", [_line(choice) for choice in selection.optional]),
    ]
    return lines + [line for heading, items in selection.left_out() for line in _section(heading, items)]


def _beyond_a_list(selection: Selection) -> Iterator[str]:
    for choice in selection.wanted:
        if choice.is_dated and not (choice.need.pin and choice.versions == f"=={choice.need.pin}"):
            which = choice.need.pin or "of the project's time"
            yield f"Install {choice.name} {which}, without its outdated pins. Another release may give other results."
    for module, folder in selection.survey.own_packages.items():
        yield f"Put {relative(folder, selection.survey.root)}/ on Python's path, for the project's own `{module}`."


def _line(choice: Choice) -> str:
    return f"{choice.name + choice.extras + choice.versions:{_COLUMN}}  {_comment(choice.note)}"


def _section(heading: str, items: List[str]) -> List[str]:
    return ["", _comment(heading), *(_comment(f"  {item}") for item in dict.fromkeys(items))] if items else []


def _comment(text: str) -> str:
    """One line of ASCII that cannot run on into the next."""
    return f"# {printable(text)}".encode("ascii", "backslashreplace").decode().rstrip("\\ ")
