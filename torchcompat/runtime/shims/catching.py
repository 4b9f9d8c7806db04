"""Letting the project have an error that it catches.

Code that is known to be older than an error never met it, so a shim replaces the error everywhere. Any other code may
count on it: there the shim is *doubtful*, and stays off on the lines that expect its error.
"""

import functools
import linecache
import sys
from types import FrameType
from typing import AbstractSet, Any, Dict, FrozenSet, Optional, Sequence, Set

from torchcompat._typing import Function
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.source.handlers import ANYTHING, OF_CALLS, expected_by_line
from torchcompat.source.parsing import parse
from torchcompat.source.project import Project

doubtful: FrozenSet[str] = frozenset()
_project = Project([])
_NOTHING: AbstractSet[str] = frozenset()


def start(ids: AbstractSet[str], written_for: Optional[str], project: Project) -> None:
    global doubtful, _project
    loud = [BREAKS[name] for name in ids if BREAKS[name].kind is Kind.LOUD]
    doubtful = frozenset(record.id for record in loud if not (written_for and record.came_after(written_for)))
    _project = project


def unless_caught(shimmed: Function, plain: Optional[Function], errors: Sequence[type]) -> Function:
    """`shimmed`, except where the project expects the error of `plain`, which is None for a method that is gone."""

    def call(*args: Any, **kwargs: Any) -> Any:
        expected = _expected()
        if expected and plain is None:
            if _covers(expected, AttributeError):
                raise AttributeError(f"{type(args[0]).__name__!r} object no longer has this method")
        elif expected and plain and errors:
            if any(_covers(expected, error) for error in errors):
                return plain(*args, **kwargs)
        elif expected and plain and not expected.isdisjoint(OF_CALLS):
            try:
                return plain(*args, **kwargs)
            except Exception as raised:
                if _covers(expected - {ANYTHING}, type(raised)):
                    raise
        return shimmed(*args, **kwargs)

    return call


def is_probed(break_id: str, name: str, frame: Optional[FrameType]) -> bool:
    """Whether the project's line in `frame` is prepared to find `name` gone."""
    if break_id not in doubtful or frame is None or not _project.contains(frame.f_code.co_filename):
        return False
    expected = _expected_in(frame.f_code.co_filename).get(frame.f_lineno, _NOTHING)
    is_import = "import" in linecache.getline(frame.f_code.co_filename, frame.f_lineno).split() if expected else False
    return f".{name}" in expected or _covers(expected, ModuleNotFoundError if is_import else AttributeError)


def _expected() -> AbstractSet[str]:
    frame: Optional[FrameType] = sys._getframe(2)
    while frame and not _project.contains(frame.f_code.co_filename):
        frame = frame.f_back
    lines = frame and _expected_in(frame.f_code.co_filename)
    return lines.get(frame.f_lineno, _NOTHING) if frame and lines else _NOTHING


@functools.lru_cache(maxsize=None)
def _expected_in(file: str) -> Dict[int, Set[str]]:
    try:
        return expected_by_line(parse("".join(linecache.getlines(file)).encode(), file))
    except SyntaxError:  # a cell with magics, or a file that was edited since
        return {}


def _covers(expected: AbstractSet[str], error: type) -> bool:
    return any(kind.__name__ in expected for kind in error.__mro__)
