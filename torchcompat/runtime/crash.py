"""What the user sees when the script dies: its own traceback, then what the catalog knows of the error."""

import functools
import os
import sys
from types import TracebackType
from typing import Any, List, Optional, Set

from torchcompat import context
from torchcompat.errors import Refusal
from torchcompat.folders import OWN_PACKAGE, below
from torchcompat.runtime import ending
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.plan import Plan
from torchcompat.source.project import Project

_MAIN_SCRIPT_RUNNER = os.path.join(OWN_PACKAGE[0], "runtime", "launching", "script.py")


def install(plan: Plan, project: Project, journal: Journal) -> None:
    previous = sys.excepthook

    def excepthook(kind: Any, error: BaseException, traceback: Optional[TracebackType]) -> None:
        previous(kind, error, own_traceback(error))
        explain(plan, project, journal, error)

    def explain_exit() -> None:
        stop = getattr(sys, "last_value", None)
        if isinstance(stop, SystemExit) and stop.code:
            explain(plan, project, journal, stop)

    sys.excepthook = excepthook
    ending.at_end(explain_exit)
    context.current.diagnose = functools.partial(_diagnose, plan, project, journal)


def own_traceback(error: BaseException) -> Optional[TracebackType]:
    """The error's traceback, which it and its causes keep from now on, without our frames."""
    if not os.environ.get("TORCHCOMPAT_FULL_TRACEBACK"):
        _hide_our_frames(error, set())
    return error.__traceback__


def _entries(traceback: Optional[TracebackType]) -> List[TracebackType]:
    entries = []
    while traceback:
        entries.append(traceback)
        traceback = traceback.tb_next
    return entries


def _hide_our_frames(error: Optional[BaseException], seen: Set[int]) -> None:
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    kept: List[TracebackType] = []
    for entry in _entries(error.__traceback__):
        file = entry.tb_frame.f_code.co_filename
        is_ours = below(file, OWN_PACKAGE) or file.startswith("<frozen importlib") or _is_our_parser(entry, error)
        if file == _MAIN_SCRIPT_RUNNER:
            kept.clear()  # what came before is the launcher, which plain Python would not have had
        elif not is_ours:
            kept.append(entry)
    traceback = None
    for entry in reversed(kept):
        traceback = TracebackType(traceback, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    error.__traceback__ = traceback
    _hide_our_frames(error.__cause__, seen)
    _hide_our_frames(error.__context__, seen)


def _is_our_parser(entry: TracebackType, error: BaseException) -> bool:
    caller = entry.tb_frame.f_back
    is_parser = isinstance(error, SyntaxError) and entry.tb_frame.f_globals.get("__name__") == "ast"
    return is_parser and (caller is None or bool(below(caller.f_code.co_filename, OWN_PACKAGE)))


def explain(plan: Plan, project: Project, journal: Journal, error: BaseException) -> None:
    lines = [] if plan.quiet else _diagnose(plan, project, journal, error)
    if lines:
        print("\ntorchcompat: " + "\n  ".join(lines), file=sys.stderr)


def _diagnose(plan: Plan, project: Project, journal: Journal, error: BaseException) -> List[str]:
    if isinstance(error, (Refusal, KeyboardInterrupt)):  # the first names its own cure
        return []
    from torchcompat.runtime import diagnosis  # slow to import

    return diagnosis.diagnose(plan, project, journal, error)
