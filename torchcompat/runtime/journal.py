"""Where in the project each shim took effect, gathered from all of a run's processes.

The journal is a temporary folder with a file for each entry, named after what it holds. So nothing is appended, which
Windows does not do atomically; an entry that every epoch's workers make takes room once; and one that did not fit on
the disk leaves an empty file.
"""

import json
import os
import sys
from importlib.util import source_hash
from typing import Dict, NamedTuple, Set, Tuple

from torchcompat import context, frames
from torchcompat.effects import refuse
from torchcompat.errors import UsageError, ported_message
from torchcompat.folders import relative
from torchcompat.source.project import Project

# Entries that are about no shim.
STARTED = "(started)"  # a child Python has the shims on
UNREACHED = "(unreached)"  # code of the project ran without them
OUTSIDE = "(outside)"  # so did a script that is not the project's
LIBRARY = "(library)"  # so did a library that built layers or stepped an optimizer
NO_SHIM = (STARTED, UNREACHED, OUTSIDE, LIBRARY)
INEXACT = "(inexact) "  # and then the words for a difference that no shim undoes

_SUFFIX = ".entry"


class Effect(NamedTuple):
    id: str
    file: str  # empty where no line of the project was running, as in a worker of a library's data set
    line: int
    cell: int = 0  # in a notebook, from 1; `line` then counts within the cell

    @property
    def place(self) -> str:
        if not self.file:
            return "in a worker"
        return f"{self.file}:cell {self.cell}:{self.line}" if self.cell else f"{self.file}:{self.line}"


class Contents(NamedTuple):
    effects: Set[Effect]
    fault: str  # why some may be missing, or ""


class Journal:
    def __init__(self, path: str, project: Project, prints_unrecorded: bool = False) -> None:
        """With `prints_unrecorded`, an effect that cannot be recorded goes to standard error."""
        self.cells: Dict[str, Tuple[str, int, int]] = {}  # by IPython's name: the notebook, the cell, and lines above
        self._path = path
        self._project = project
        self._printing_process = os.getpid() if prints_unrecorded else None
        self._printed: Set[str] = set()
        self._seen: Set[Tuple[str, object, int]] = set()
        self._effects: Set[Effect] = set()

    def note(self, break_id: str) -> None:
        """Attribute an effect to the nearest running line of the project."""
        frame = frames.caller(lambda frame: self._project.contains(frame.f_code.co_filename))
        if frame:
            self.add(break_id, frame.f_code.co_filename, frame.f_lineno)
        else:
            self.add(break_id, "", 0)

    def locate(self, break_id: str, file: str, line: int) -> Effect:
        file, cell, lines_above = self.cells.get(file) or (file, 0, 0)
        return Effect(break_id, file, line + lines_above, cell)

    def add(self, break_id: str, file: str, line: int) -> None:
        key = break_id, self.cells.get(file) or file, line
        if key in self._seen:
            return
        effect = self.locate(break_id, file, line)
        if break_id != LIBRARY and os.path.exists(effect.file):
            effect = effect._replace(file=os.path.realpath(effect.file))
        _stop_if_ported(effect)
        self._seen.add(key)
        self._effects.add(effect)
        try:
            _write(self._path, effect)
        except OSError as error:  # the disk is full, the run is over, or this is another machine
            if self._printing_process == os.getpid() and break_id not in (*NO_SHIM, *self._printed):
                self._printed.add(break_id)
                cause = f"which the summary will miss: {error.strerror}"
                print(f"torchcompat: {break_id} took effect ({effect.place}), {cause}", file=sys.stderr)

    def read(self) -> Contents:
        """What this process knows, and what the others wrote."""
        effects, fault = set(self._effects), ""
        if not self._path:
            return Contents(effects, "no temporary folder had room for the journal")
        try:
            for name in os.listdir(self._path):
                if name.endswith(_SUFFIX):
                    try:
                        with open(os.path.join(self._path, name), "rb") as entry:
                            effects.add(Effect(*json.load(entry)))
                    except ValueError:
                        fault = "a process could not write to it"
            _try_writing(self._path)
        except OSError as error:
            fault = str(error.strerror)
        return Contents(effects, fault and f"the journal in {os.path.dirname(self._path)} failed ({fault})")

    def remove(self) -> None:
        from torchcompat import scratch

        if self._path:
            scratch.remove(self._path)


def create() -> str:
    """The path of a new, empty journal; "" if there is no room for one. Those of killed runs are removed."""
    import tempfile  # slow to import, and only a run's first process needs it

    from torchcompat import scratch

    chosen = tempfile.tempdir
    try:
        return scratch.make("run")
    except OSError:
        return ""
    finally:
        tempfile.tempdir = chosen  # the script may still set TMPDIR


def _stop_if_ported(effect: Effect) -> None:
    """A line that was committed long after the project's torch may already allow for the change."""
    plan = context.current.plan
    if plan and effect.line in plan.late_lines.get(effect.file, {}).get(effect.id, ()):
        place = f"{relative(effect.file)}:{effect.line}"
        refuse(UsageError(ported_message(effect.id, place, plan.written_for)))


def _write(path: str, effect: Effect) -> None:
    if not path:
        raise OSError(0, "there is no room for a journal")
    entry = json.dumps(effect).encode()
    # Not truncated first: processes that race for the file write the same bytes.
    name = os.path.join(path, source_hash(entry).hex() + _SUFFIX)
    with open(os.open(name, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.write(entry)


def _try_writing(path: str) -> None:
    with open(os.path.join(path, "probe"), "wb") as probe:
        probe.write(b".")
    os.remove(probe.name)
