"""Recognising an error's text, and describing a break to a person."""

import functools
import re
import textwrap
from typing import Dict, List, NamedTuple, Optional, Tuple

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


class Cause(NamedTuple):
    record: Break
    is_on_a_line: bool  # of the traceback, as `check` finds it
    has_signs: Optional[bool]  # see `_has_signs`


def explain(text: str) -> str:
    """All that is known of an error, a warning or a traceback, or ""."""
    described = list(map(describe, recognise(text)))
    if len(described) < 2:
        return "".join(described) or explain_missing(text)
    numbered = "\n\n\n".join(f"{number}. {cause}" for number, cause in enumerate(described, 1))
    return f"It can have {len(described)} causes, the likeliest first.\n\n{numbered}"


def recognise(text: str) -> List[Break]:
    return [cause.record for cause in causes(text)]


def causes(text: str) -> List[Cause]:
    """The breaks that can have caused the error or warning in `text`, the likeliest first.

    The text may have been wrapped, quoted or coloured on its way here.
    """
    text = _NOISE.sub("", text)
    lines = [line.lstrip("> ") for line in text.translate(_STRAIGHT_QUOTES).splitlines()]
    spaced = " ".join(" ".join(lines).split())

    def any_appears(patterns: Tuple[str, ...]) -> bool:
        return any(_appears(pattern, text, spaced) for pattern in patterns)

    failed = [record for record in BREAKS.values() if any_appears(record.errors)]
    warned = [record for record in BREAKS.values() if any_appears(record.warnings)]
    if not (failed or warned):
        return []
    code = Crashed(text)
    failed = [record for record in failed if not code.is_whole or _has_signs(record, code) is not False]
    shown = _shown_by_source(failed, code)

    def likelihood(record: Break) -> Tuple[int, ...]:
        matches = (re.search(error, spaced) for error in record.errors)
        length = max((len(match.group()) for match in matches if match), default=0)  # longer is more particular
        signs = {True: 2, None: 1, False: 0}[_has_signs(record, code)]
        is_general = not record.rules and record.since == "0"
        return shown.get(record.id, 0), signs, length, is_general

    records = [*sorted(failed, key=likelihood, reverse=True), *(record for record in warned if record not in failed)]
    return [Cause(record, shown.get(record.id) == 2, _has_signs(record, code)) for record in records]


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
    is_spelled = signs and not any(sign.startswith("__") for sign in signs)
    return bool(signs & code.words) if is_spelled else None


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


def describe(record: Break) -> str:
    return "\n\n".join(
        [
            f"{record.id}: {record.summary}\nSince: {when(record)}" + (record.link and f"\nUpstream: {record.link}"),
            _paragraph(record.explanation),
            f"Before:\n{textwrap.indent(record.before.strip(), '    ')}",
            f"After:\n{textwrap.indent(record.after.strip(), '    ')}",
            _paragraph(f"Cure: {_cure(record)}"),
        ]
    )


def install_command(record: Break) -> str:
    return "pip install " + " ".join(f'"{pin}"' for pin in record.pins)


def _cure(record: Break) -> str:
    if record.pins:
        return f"`{install_command(record)}` needs no edit. `torchcompat setup` installs that too."
    if record.kind is Kind.EXPLAINED:
        return "edit the code as shown. `torchcompat run` does not hide this one."
    if record.kind is Kind.OPTIONAL:
        return f"`torchcompat run --{record.id} SCRIPT`."
    if record.is_for_python2:
        return "if the code is for Python 2, `torchcompat run --with python2 SCRIPT` needs no edit."
    flag = " --written-for VERSION" if record.kind is Kind.SILENT else ""
    cure = f"`torchcompat run{flag} SCRIPT` needs no edit; `torchcompat fix{flag} --run SCRIPT` makes one."
    later = f" For code that is known to be later than the change, the shim needs `--with {record.switch}`."
    return cure + later * (record.kind is Kind.LOUD and record.since != "0")


def _paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), _WIDTH, break_on_hyphens=False, break_long_words=False)
