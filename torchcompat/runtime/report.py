"""What a run did: the summary for a person, and the report for `fix`. docs/run.md gives the format."""

import contextlib
import json
import os
import re
import sys
from typing import Any, Dict, List, NamedTuple

from torchcompat import __version__
from torchcompat.catalog import BREAKS
from torchcompat.errors import UsageError
from torchcompat.runtime.journal import INEXACT, LIBRARY, NO_SHIM, OUTSIDE, UNREACHED, Effect, Journal
from torchcompat.runtime.plan import Plan

FORMAT = 1
_PLACES_SHOWN = 3


class _Outcome(NamedTuple):
    effects: List[Effect]
    inexact: List[Effect]
    unreached: List[str]
    outside: List[str]
    libraries: List[str]
    fault: str


def finish(plan: Plan, journal: Journal) -> None:
    """Write the report and print the summary. The report comes first, since the terminal may be gone."""
    outcome = _outcome(plan, journal)
    journal.remove()
    lines = [] if plan.quiet else [_summary(outcome)]
    if plan.report:
        try:
            _write(plan, outcome)
        except OSError as error:
            lines.append(f"torchcompat: could not write the report {plan.report}: {error.strerror}")
    with contextlib.suppress(OSError, ValueError):
        for line in lines:
            print(line, file=sys.__stderr__, flush=True)


def summary_so_far(plan: Plan, journal: Journal) -> str:
    return _summary(_outcome(plan, journal))


def _outcome(plan: Plan, journal: Journal) -> _Outcome:
    contents = journal.read()
    entries = _located(sorted(contents.effects), plan.roots[0])
    kinds = UNREACHED, OUTSIDE, LIBRARY
    unreached, outside, libraries = ([entry.file for entry in entries if entry.id == kind] for kind in kinds)
    inexact = [entry for entry in entries if entry.id.startswith(INEXACT)]
    effects = [entry for entry in entries if entry.id not in NO_SHIM and entry not in inexact]
    effects.sort(key=lambda effect: (effect.id, effect.file, effect.cell, effect.line))
    return _Outcome(effects, inexact, unreached, outside, libraries, contents.fault)


def _located(effects: List[Effect], root: str) -> List[Effect]:
    """With paths relative to the root. An effect with no location is dropped if its shim has one with a location."""
    placed = {effect.id for effect in effects if effect.file}
    prefix = os.path.join(os.path.realpath(root), "")
    return [
        effect._replace(file=effect.file[len(prefix) :].replace(os.sep, "/"))
        if effect.file.startswith(prefix)
        else effect
        for effect in effects
        if effect.file or effect.id not in placed
    ]


def _summary(outcome: _Outcome) -> str:
    places: Dict[str, List[str]] = {}
    for effect in outcome.effects:
        places.setdefault(effect.id, []).append(re.sub(r".*-packages[/\\]", "", effect.place))
    lines = []
    if places:
        lines.append(f"torchcompat: {len(places)} {'shim' if len(places) == 1 else 'shims'} took effect")
    elif not outcome.fault:
        lines.append("torchcompat: no shim took effect")
    for shim, found in places.items():
        more = f" and {len(found) - _PLACES_SHOWN} more" if len(found) > _PLACES_SHOWN else ""
        kind = BREAKS[shim].kind.value if shim in BREAKS else ""
        lines.append(f"  {shim:{max(map(len, places))}}  {kind:8}  {', '.join(found[:_PLACES_SHOWN])}{more}")
    for entry in {entry.id: entry for entry in reversed(outcome.inexact)}.values():  # the first place of each
        lines.append(f"torchcompat: not as it was ({entry.place}): {entry.id[len(INEXACT) :]}")
    if outcome.fault:
        lines.append(f"torchcompat: shims may have taken effect in other processes, unrecorded: {outcome.fault}")
    if outcome.unreached:
        lines.append(
            f"torchcompat: ran without the shims, and may give today's results: {', '.join(outcome.unreached)}"
        )
    if outcome.outside:
        lines.append(
            f"torchcompat: ran without the shims, outside the project (see --root): {', '.join(outcome.outside)}"
        )
    if outcome.libraries:
        names = ", ".join(outcome.libraries)
        lines.append(f"torchcompat: built layers or stepped the optimizer without the shims (see --root): {names}")
    return "\n".join(lines)


def _write(plan: Plan, outcome: _Outcome) -> None:
    import hashlib

    files = {}
    for file in sorted({effect.file for effect in outcome.effects}):
        with contextlib.suppress(OSError), open(os.path.join(plan.roots[0], file), "rb") as source:
            files[file] = hashlib.sha256(source.read()).hexdigest()
    torch_version = getattr(sys.modules.get("torch"), "__version__", None)
    report = {
        "format": FORMAT,
        "torchcompat": __version__,
        "torch": torch_version and str(torch_version),
        "written_for": plan.written_for,
        "root": plan.roots[0],
        "files": files,
        "effects": [_stored(effect) for effect in outcome.effects],
        "unreached": outcome.unreached + outcome.outside,
        "complete": not outcome.fault,
    }
    with open(str(plan.report), "w", encoding="ascii") as out:
        out.write(json.dumps(report, indent=2) + "\n")


def _stored(effect: Effect) -> Dict[str, Any]:
    return {key: value for key, value in effect._asdict().items() if key != "cell" or value}


def read(path: str) -> Dict[str, Any]:
    try:
        with open(path, "rb") as file:
            report = json.load(file)
        version = report["format"]
        if version > FORMAT:
            raise UsageError(f"{path} is a report of format {version}; upgrade torchcompat to read it")
        report["root"], report["written_for"] = str(report["root"]), report["written_for"]
        report["files"] = dict(report["files"])
        report["effects"] = [
            _stored(Effect(e["id"], e["file"], e["line"], e.get("cell", 0))) for e in report["effects"]
        ]
    except OSError as error:
        raise UsageError(f"cannot read the report {path}: {error.strerror}") from None
    except UsageError:
        raise
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{path} is not a report of `torchcompat run --report`") from None
    return dict(report)
