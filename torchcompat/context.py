"""The state of the run in this process, as one object.

`runtime` and `old` fill it in. The lower layers only read it, so the types of the upper ones appear here as `Any`.
"""

import os
from contextvars import ContextVar
from typing import Any, Callable, Dict, List, Optional, Set

from torchcompat import frames


class Context:
    def __init__(self) -> None:
        self.plan: Any = None  # the `Plan` of `run` or `install`; None under plain Python
        self.options: Any = None  # the `Options` of the call of `install` that made that plan
        self.project: Any = None  # the `Project` of that plan
        self.fixed_project: Any = None  # the `Project` of the files that have an `Old`
        self.versions = Versions()
        self.listeners: List[Callable[[str], None]] = []  # called with the id of each shim that takes effect
        self.note_inexact: Optional[Callable[[str], None]] = None  # puts a line into the run's summary
        self.diagnose: Callable[[BaseException], List[str]] = lambda error: []  # see `runtime.diagnosis`
        self.stop: Callable[[Exception], None] = lambda error: None  # ends the run; see `runtime.stopping`
        self.installed: Set[str] = set()  # the shims whose process-wide rules are in place
        self.restored_names: Dict[str, Any] = {}  # the stand-ins that modules have handed out, by dotted name
        self.patched_members: Dict[str, List[Any]] = {}  # the shims on each constructor or `forward`

    @property
    def is_plain(self) -> bool:
        """Whether no run has chosen the shims, so that fixed code must bring its own."""
        return not self.plan or self.plan.is_plain

    @property
    def run_folder(self) -> str:
        """A private folder that all processes of the run share, until it ends; "" if there is none."""
        return "" if self.is_plain else self.plan.journal


class Versions:
    """The torch that each root, and each file with an `Old`, was written for. None stands for unknown."""

    def __init__(self) -> None:
        self.default: Optional[str] = None
        self._by_path: Dict[str, Optional[str]] = {}
        self._holders: Dict[str, Optional[str]] = {}

    def set(self, path: str, version: Optional[str]) -> None:
        """`path` is a folder or a file. The empty path stands for code that has no file, such as a notebook's."""
        self._by_path[path and os.path.realpath(path)] = version
        self._holders.clear()

    def all(self) -> Set[Optional[str]]:
        return {self.default, *self._by_path.values()}

    def knows(self, file: str) -> bool:
        return self._holder(file) is not None

    def of(self, file: str) -> Optional[str]:
        holder = self._holder(file)
        return self.default if holder is None else self._by_path[holder]

    def _holder(self, file: str) -> Optional[str]:
        """The innermost of the paths that contain `file`."""
        if file not in self._holders:
            real = os.path.realpath(file) + os.sep if os.path.isfile(file) else ""
            holders = [path for path in self._by_path if (real.startswith(path + os.sep) if path else not real)]
            self._holders[file] = max(holders, key=len, default=None)
        return self._holders[file]


current = Context()
_version_of_call: "ContextVar[Optional[str]]" = ContextVar("version_of_call", default=None)


def written_for() -> Optional[str]:
    """The torch that the calling code was written for: the version of its `Old`, else of its file, else of its root."""
    version = _version_of_call.get()
    if version:
        return version
    frame = frames.caller(lambda frame: current.versions.knows(frame.f_code.co_filename))
    return current.versions.of(frame.f_code.co_filename) if frame else current.versions.default


def call_as_of(version: Optional[str], function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call `function`, inside which `written_for` answers `version`."""
    token = _version_of_call.set(version)
    try:
        return function(*args, **kwargs)
    finally:
        _version_of_call.reset(token)
