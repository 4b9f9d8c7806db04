"""Recognising an error's text, and describing a break to a person."""

import re
import textwrap
from typing import List

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_WIDTH = 100


def recognise(text: str) -> List[Break]:
    """The breaks whose errors appear in `text`, which may have been wrapped, quoted or coloured on its way here."""
    lines = [line.lstrip("> ") for line in _COLOUR.sub("", text).translate(_STRAIGHT_QUOTES).splitlines()]
    spaced = " ".join(" ".join(lines).split())
    return [record for record in BREAKS.values() if any(_appears(error, text, spaced) for error in record.errors)]


def _appears(error: str, text: str, spaced: str) -> bool:
    if re.search(error, text) or re.search(error, spaced):
        return True
    # A terminal wraps inside words too, so try once more with no space on either side.
    return bool(re.search(error.replace("#", r"\#"), spaced.replace(" ", ""), re.VERBOSE))


def when(record: Break) -> str:
    if record.since == "0":
        return f"{record.library}, every release"
    return f"{record.library} {record.since}{'' if record.measured else ' (not measured)'}"


def describe(record: Break, is_on: bool = False) -> str:
    """`is_on` says that the error came although the shim was on, so that `run` is no advice."""
    return "\n\n".join(
        [
            f"{record.id}: {record.summary}\nSince: {when(record)}" + (record.link and f"\nUpstream: {record.link}"),
            _paragraph(record.explanation),
            f"Before:\n{textwrap.indent(record.before.strip(), '    ')}",
            f"After:\n{textwrap.indent(record.after.strip(), '    ')}",
            _paragraph(f"Cure: {_cure(record, is_on)}"),
        ]
    )


def _cure(record: Break, is_on: bool) -> str:
    if record.kind is Kind.EXPLAINED:
        return "edit the code as shown. `torchcompat run` does not hide this one."
    if is_on:
        return (
            "edit the code as shown. The shim was on but did not cover this; if the line is in a package "
            "outside the project, add `--root PACKAGE`."
        )
    if record.kind is Kind.OPTIONAL:
        return f"`torchcompat run --{record.id} SCRIPT`."
    flag = " --written-for VERSION" if record.kind is Kind.SILENT else ""
    return f"`torchcompat run{flag} SCRIPT` needs no edit; `torchcompat check{flag}` says whether `fix` can make one."


def _paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), _WIDTH, break_on_hyphens=False, break_long_words=False)
