"""Letting the project have an error that it catches.

Code that is known to be older than an error never met it, so a shim replaces the error everywhere. Any other code may
count on it: there the shim is *doubtful*, and stays off on the lines that expect its error.
"""

import functools
import linecache
from types import FrameType
from typing import AbstractSet, Any, Callable, Dict, Optional, Sequence, Set

from torchcompat import context, frames
from torchcompat._typing import Function
from torchcompat.catalog.record import Break, Kind
from torchcompat.folders import is_installed
from torchcompat.source import handlers
from torchcompat.source.parsing import parse

_NOTHING: AbstractSet[str] = frozenset()


def is_doubtful(record: Break, version: Optional[str]) -> bool:
    """For code of this version. Under plain Python no shim is: `fix` has chosen each one."""
    is_running = context.current.plan is not None and record.id in context.current.plan.shims
    # Undated code that catches a refused load may start from scratch, and overwrite the file.
    may_be_later = not record.came_after(version) if version else not record.can_refuse
    return is_running and record.kind is Kind.LOUD and may_be_later


def is_doubtful_in(record: Break, frame: Optional[FrameType]) -> bool:
    return frame is not None and _is_projects(frame) and is_doubtful(record, _version_of(frame))


def unless_caught(
    shimmed: Function, without_doubtful: Callable[[Optional[str]], Optional[Function]], errors: Sequence[type]
) -> Function:
    """`shimmed`, except where the project expects the error of the plain function.

    `without_doubtful(version)` gives that function, or None for a method that is gone.
    """

    def call(*args: Any, **kwargs: Any) -> Any:
        frame = frames.caller(_is_projects)
        expected = _expected_at(frame)
        plain = without_doubtful(_version_of(frame)) if frame and expected else shimmed
        if plain is None:
            if _covers(expected, AttributeError):
                raise AttributeError(f"{type(args[0]).__name__!r} object no longer has this method")
        elif errors:
            if any(_covers(expected, error) for error in errors):
                return plain(*args, **kwargs)
        elif plain is not shimmed and not expected.isdisjoint(handlers.OF_CALLS):
            try:
                return plain(*args, **kwargs)
            except Exception as raised:
                if _covers(expected - {handlers.ANYTHING}, type(raised)):
                    raise
        return shimmed(*args, **kwargs)

    return call


def is_probed(record: Break, name: str, frame: Optional[FrameType]) -> bool:
    """Whether the project's line in `frame` is prepared to find `name` gone."""
    if frame is None or not is_doubtful_in(record, frame):
        return False
    expected = _expected_at(frame)
    is_import = "import" in linecache.getline(frame.f_code.co_filename, frame.f_lineno).split() if expected else False
    return f".{name}" in expected or _covers(expected, ModuleNotFoundError if is_import else AttributeError)


def is_retried() -> bool:
    """Whether the calling line's handler loads the file again, this time on trust."""
    frame = frames.caller(lambda frame: _is_projects(frame) or not is_installed(frame.f_code.co_filename))
    return handlers.RETRIED in _expected_at(frame)


def _is_projects(frame: FrameType) -> bool:
    return context.current.project is not None and context.current.project.contains(frame.f_code.co_filename)


def _version_of(frame: FrameType) -> Optional[str]:
    return context.current.versions.of(frame.f_code.co_filename)


def _expected_at(frame: Optional[FrameType]) -> AbstractSet[str]:
    lines = frame and _expected_in(frame.f_code.co_filename)  # asked first, since `f_lineno` is computed
    return lines.get(frame.f_lineno, _NOTHING) if frame and lines else _NOTHING


@functools.lru_cache(maxsize=None)
def _expected_in(file: str) -> Dict[int, Set[str]]:
    try:
        return handlers.expected_by_line(parse("".join(linecache.getlines(file)).encode(), file))
    except SyntaxError:  # a cell with magics, or a file that was edited since
        return {}


def _covers(expected: AbstractSet[str], error: type) -> bool:
    return any(kind.__name__ in expected for kind in error.__mro__)
