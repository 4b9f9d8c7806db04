"""Recognising an error's text, and describing a break to a person."""

import functools
import re
import textwrap
from typing import AbstractSet, Dict, List, Optional, Tuple

from torchcompat.catalog import BREAKS, rules
from torchcompat.catalog.record import Break, Kind
from torchcompat.distributions import explain_missing
from torchcompat.findings.search import Search
from torchcompat.source.crashed import Crashed

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_NOISE = re.compile(r"\x1b\[[0-9;]*m|\x00")  # colour codes and null characters
# The rules whose break can't show unless some code spells the name.
_NAMED = (rules.Missing, rules.MissingAttribute, rules.Replaced, rules.Wrapped, rules.RewrittenMethod)
_WIDTH = 100
_compile = functools.lru_cache(maxsize=None)(re.compile)  # the catalog has more patterns than `re` keeps


def explain(text: str, on: AbstractSet[str] = frozenset()) -> str:
    """All that is known of an error or a traceback, or "". `on` are the shims that were on when it came."""
    records = recognise(text, on)
    causes = [describe(record, record.id in on) for record in records]
    if len(causes) < 2:
        return "".join(causes) or explain_missing(text)
    numbered = "\n\n\n".join(f"{number}. {cause}" for number, cause in enumerate(causes, 1))
    return f"It can have {len(causes)} causes, the likeliest first.\n\n{numbered}"


def recognise(text: str, on: AbstractSet[str] = frozenset()) -> List[Break]:
    """The breaks that can have caused the error in `text`, the likeliest first.

    The text may have been wrapped, quoted or coloured on its way here.
    """
    text = _NOISE.sub("", text)
    lines = [line.lstrip("> ") for line in text.translate(_STRAIGHT_QUOTES).splitlines()]
    spaced = " ".join(" ".join(lines).split())
    records = [record for record in BREAKS.values() if any(_appears(error, text, spaced) for error in record.errors)]
    if not records:
        return []
    code = Crashed(text)
    if code.is_whole:
        # A record that states no signs may be met in ways that its rules don't list, so it only yields to another.
        possible = [record for record in records if _has_signs(record, code) is not False]
        records = possible or [record for record in records if not record.signs]
    shown = _shown_by_source(records, code) if records[1:] else {}

    def likelihood(record: Break) -> Tuple[int, ...]:
        # A shim that was on would have prevented its error. A longer match is a more particular one.
        matches = (re.search(error, spaced) for error in record.errors)
        length = max((len(match.group()) for match in matches if match), default=0)
        signs = {True: 2, None: 1, False: 0}[_has_signs(record, code)]
        is_general = not record.rules and record.since == "0"
        return record.id not in on, shown.get(record.id, 0), signs, length, is_general

    return sorted(records, key=likelihood, reverse=True)


def _appears(error: str, text: str, spaced: str) -> bool:
    if _compile(error).search(text) or _compile(error).search(spaced):
        return True
    # A terminal wraps inside words too, so try once more with no space on either side.
    return bool(_compile(error.replace("#", r"\#"), re.VERBOSE).search(spaced.replace(" ", "")))


def _has_signs(record: Break, code: Crashed) -> Optional[bool]:
    """Whether the code has an identifier that this break needs; None if it needs none."""
    signs = set(record.signs)
    if not signs and all(isinstance(rule, _NAMED) or getattr(rule, "direct", False) for rule in record.rules):
        signs = {rule.target.rpartition(".")[2] for rule in record.rules}
    return bool(signs & code.words) if signs else None


def _shown_by_source(records: List[Break], code: Crashed) -> Dict[str, int]:
    """2 for a break that `check` finds on a line of the traceback, and 1 if it does elsewhere."""
    shown: Dict[str, int] = {}
    for path, source in code.sources.items():
        for finding in Search(source, {record.id for record in records}).findings():
            weight = 2 if (path, finding.line) in code.lines else 1
            shown[finding.record.id] = max(weight, shown.get(finding.record.id, 0))
    return shown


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
    if record.pins:
        pins = " ".join(f'"{pin}"' for pin in record.pins)
        return f"`pip install {pins}` needs no edit. `torchcompat requirements` lists it with all else that is needed."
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
    cure = f"`torchcompat run{flag} SCRIPT` needs no edit; `torchcompat check{flag}` says whether `fix` can make one."
    later = f" For code that is known to be later than the change, the shim needs `--with {record.id}`."
    return cure + later * (record.kind is Kind.LOUD and record.since != "0")


def _paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), _WIDTH, break_on_hyphens=False, break_long_words=False)
