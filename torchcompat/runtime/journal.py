"""Where in the project each shim took effect, gathered from all of a run's processes."""

import contextlib
import json
import os
import sys
from types import FrameType
from typing import List, NamedTuple, Optional, Set, Tuple

from torchcompat.source.project import Project


class Effect(NamedTuple):
    id: str
    file: str  # empty where no line of the project was running, as in a worker of a library's data set
    line: int


class Journal:
    def __init__(self, path: str, project: Project) -> None:
        self._path = path
        self._project = project
        self._seen: Set[Tuple[str, str, int]] = set()

    def note(self, break_id: str) -> None:
        """Put an effect down to the nearest running line of the project."""
        frame: Optional[FrameType] = sys._getframe(1)
        while frame and not self._project.contains(frame.f_code.co_filename):
            frame = frame.f_back
        if frame:
            self.add(break_id, frame.f_code.co_filename, frame.f_lineno)
        else:
            self.add(break_id, "", 0)

    def add(self, break_id: str, file: str, line: int) -> None:
        if (break_id, file, line) in self._seen:
            return
        self._seen.add((break_id, file, line))
        entry = json.dumps([break_id, file and os.path.realpath(file), line]) + "\n"
        # One short append is atomic. A process that outlives the run finds no file, and must not make one.
        with contextlib.suppress(OSError), open(os.open(self._path, os.O_WRONLY | os.O_APPEND), "wb") as journal:
            journal.write(entry.encode())


def create() -> str:
    """The path of a new, empty journal."""
    path = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"torchcompat-{os.urandom(8).hex()}.jsonl")
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except OSError:
        import tempfile  # it knows more places, but would be a tenth of our start-up

        descriptor, path = tempfile.mkstemp(prefix="torchcompat-", suffix=".jsonl")
    os.close(descriptor)
    return os.path.abspath(path)


def read(path: str) -> List[Effect]:
    with open(path, encoding="ascii") as journal:
        return sorted({Effect(*json.loads(entry)) for entry in journal if entry.endswith("\n")})
