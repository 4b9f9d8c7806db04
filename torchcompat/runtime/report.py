"""What a run did: the summary for a person, and the report for `fix`. docs/run.md gives the format."""

import contextlib
import json
import os
import sys
from typing import Any, Dict, List

from torchcompat import __version__
from torchcompat.catalog import BREAKS
from torchcompat.errors import UsageError
from torchcompat.runtime import journal
from torchcompat.runtime.journal import Effect
from torchcompat.runtime.plan import Plan

FORMAT = 1
_PLACES_SHOWN = 3


def finish(plan: Plan) -> None:
    """Sum up, if this is the process that the user started and not a fork of it."""
    if os.getpid() != plan.owner:
        return
    try:
        effects = _located(journal.read(plan.journal), plan.roots[0])
        os.remove(plan.journal)
        if not plan.quiet:
            print(_summary(effects), file=sys.__stderr__)
        if plan.report:
            write(plan, effects)
    except OSError as error:
        print(f"torchcompat: could not sum up the run: {error}", file=sys.__stderr__)


def _located(effects: List[Effect], root: str) -> List[Effect]:
    """With paths relative to the root, and without a placeless effect of a shim that has a place too."""
    placed = {effect.id for effect in effects if effect.file}
    prefix = os.path.join(os.path.realpath(root), "")
    return [
        effect._replace(file=effect.file[len(prefix) :].replace(os.sep, "/"))
        if effect.file.startswith(prefix)
        else effect
        for effect in effects
        if effect.file or effect.id not in placed
    ]


def _summary(effects: List[Effect]) -> str:
    places: Dict[str, List[str]] = {}
    for effect in effects:
        places.setdefault(effect.id, []).append(f"{effect.file}:{effect.line}" if effect.file else "in a worker")
    if not places:
        return "torchcompat: no shim took effect"
    width = max(map(len, places))
    lines = [f"torchcompat: {len(places)} {'shim' if len(places) == 1 else 'shims'} took effect"]
    for shim, found in places.items():
        more = f" and {len(found) - _PLACES_SHOWN} more" if len(found) > _PLACES_SHOWN else ""
        kind = BREAKS[shim].kind.value if shim in BREAKS else ""
        lines.append(f"  {shim:{width}}  {kind:8}  {', '.join(found[:_PLACES_SHOWN])}{more}")
    return "\n".join(lines)


def write(plan: Plan, effects: List[Effect]) -> None:
    import hashlib

    files = {}
    for file in sorted({effect.file for effect in effects}):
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
        "effects": [effect._asdict() for effect in effects],
    }
    with open(str(plan.report), "w", encoding="ascii") as out:
        out.write(json.dumps(report, indent=2) + "\n")


def read(path: str) -> Dict[str, Any]:
    try:
        with open(path, "rb") as file:
            report = json.load(file)
        version = report["format"]
        if version > FORMAT:
            raise UsageError(f"{path} is a report of format {version}; upgrade torchcompat to read it")
        report["root"], report["written_for"] = str(report["root"]), report["written_for"]
        report["files"] = dict(report["files"])
        report["effects"] = [Effect(e["id"], e["file"], e["line"])._asdict() for e in report["effects"]]
    except OSError as error:
        raise UsageError(f"cannot read the report {path}: {error.strerror}") from None
    except UsageError:
        raise
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{path} is not a report of `torchcompat run --report`") from None
    return dict(report)
