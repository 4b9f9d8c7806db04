"""Where a run takes place: each starts from the real files, and what it changes goes to a scratch folder."""

import contextlib
import enum
import errno
import filecmp
import json
import os
import re
import shutil
import stat
import sys
from pathlib import Path
from typing import Callable, Dict, Iterator, List, Mapping, Optional, Sequence

from torchcompat import scratch
from torchcompat.errors import UsageError
from torchcompat.verify.isolation import processes
from torchcompat.verify.isolation.copying import STAMPS, ProjectCopy, stamp

_SHARED_MEMORY = "/dev/shm"
_SEATBELT = (
    '(version 1)(allow default)(deny file-write*)(allow file-write* (subpath (param "SCRATCH")) (subpath "/dev"))'
)
_LEAST_ROOM = 1_000_000  # bytes
_NO_ROOM = "|".join(os.strerror(getattr(errno, name)) for name in ("ENOSPC", "EDQUOT") if hasattr(errno, name))


class Protection(enum.Enum):
    OVERLAY = "all that a run writes goes to a scratch folder"
    LANDLOCK = "each run gets a copy of the project, and Landlock refuses its other writes"
    SEATBELT = "each run gets a copy of the project, and the sandbox of macOS refuses its other writes"
    NONE = "each run gets a copy of the project, and its other writes reach the real files"


_CANDIDATES = {"linux": (Protection.OVERLAY, Protection.LANDLOCK), "darwin": (Protection.SEATBELT,)}


@contextlib.contextmanager
def opened(root: Path, words: Sequence[str] = ()) -> Iterator["Workspace"]:
    """With the best protection that works here. `words` are the command's, some of which may be paths."""
    try:
        folder = scratch.make("verify")
    except OSError as error:
        raise UsageError(f"cannot make a scratch folder: {error.strerror}; set TMPDIR to one with room") from None
    try:
        yield Workspace(root, Path(folder).resolve(), words)
    finally:
        with processes.uninterrupted():
            scratch.remove(folder)


class Workspace:
    def __init__(self, root: Path, folder: Path, words: Sequence[str]) -> None:
        self.root, self.scratch = root, folder
        self.shared = folder / "run"  # for a run's trace and output; at the same place in each run, as all else is
        self._changes = folder / "changes"
        self._cwd, self._home = Path.cwd().resolve(), Path(os.path.realpath(os.path.expanduser("~")))
        named = (word.rpartition("=")[2] for word in words if "/" in word)
        self._used = [root, self._cwd, *map(_nearest_folder, named), self._home, folder.parent]
        self._copy: Optional[ProjectCopy] = None
        self._count = 0
        for self.protection in (*_CANDIDATES.get(sys.platform, ()), Protection.NONE):
            if self.protection is Protection.NONE or self._works():
                break
        self.take_in_edits()

    def take_in_edits(self) -> None:
        """Have later runs start from the project as it is now, with the files that it has gained."""
        if self.protection is not Protection.OVERLAY:
            caches = [self._home / ".cache", self._home / ".config"]
            self._copy = ProjectCopy(self.root, self._changes, [self._cwd, *caches])

    @property
    def risk(self) -> str:
        """What a run could still change, or ""."""
        if self.protection is Protection.NONE:
            return (
                "this machine can neither redirect nor refuse a script's writes. The project is copied, but the script "
                "can overwrite or delete all that it reaches by a full path, through `..` or a link, or in large data"
            )
        kept = _data_in_shared_memory() if self.protection is Protection.LANDLOCK else []
        return f"Landlock must leave {_SHARED_MEMORY} open, so the script could change {kept[0]}" if kept else ""

    @property
    def writable(self) -> List[str]:
        """Where writes are possible, if others are refused."""
        return [str(self.scratch)] if self.protection in (Protection.LANDLOCK, Protection.SEATBELT) else []

    def translate(self, word: str) -> str:
        """An argument or a variable, as the run needs it."""
        return self._copy.translate(word) if self._copy else word

    def untranslate(self, text: str) -> str:
        """With real paths in place of the copy's, also inside JSON."""
        if self._copy:
            copied, real = str(self._copy.place(Path(self.root.anchor))), self.root.anchor[:-1]
            text = text.replace(copied, real).replace(json.dumps(copied)[1:-1], real)
        return text

    def run(
        self, command: Sequence[str], environment: Mapping[str, str], give_up: Callable[[float], bool]
    ) -> Optional[int]:
        """Its exit code, or None if it was given up. Call `begin` first, and `finish` afterwards."""

        def watch(seconds: float) -> bool:
            self._check_room()
            return give_up(seconds)

        cwd, places = self._cwd, {}
        if self._copy:
            try:
                (self.scratch / STAMPS).write_text("\n".join(self._copy.make()))
            except OSError as error:
                self._check_room(str(error))
                raise UsageError(f"cannot copy the project to {self.scratch}: {error}") from None
            cwd = self._copy.place(cwd)
            places = {"HOME": self._copy.place(self._home), "TMPDIR": self.shared / "tmp"}
            places["TMPDIR"].mkdir()
        environment = {**environment, "PWD": str(cwd), **{name: str(path) for name, path in places.items()}}
        code = self._confined(command, cwd, environment, watch)
        self._check_room((self.shared / "output").read_text("utf-8", "replace"))
        return code

    def begin(self) -> None:
        for folder in (self.shared, self._changes, *self.scratch.glob("work*")):
            scratch.remove(str(folder))
        self.shared.mkdir()
        self._changes.mkdir()
        (self.scratch / STAMPS).write_text("")

    def finish(self) -> Path:
        """Put the run's files aside. Returns their folder, whose `files` has what it wrote under the real paths."""
        self._count += 1
        folder = self.scratch / f"run{self._count}"
        self.shared.rename(folder)
        copies = set((self.scratch / STAMPS).read_text().splitlines())
        for parent, _, names in os.walk(self._changes):
            for path in (Path(parent, name) for name in names):
                with contextlib.suppress(PermissionError):
                    if stamp(path) not in copies and self._is_written(path):
                        os.renames(path, folder / "files" / path.relative_to(self._changes))
        return folder

    def real_path(self, relative: Path) -> Path:
        """For a path below `files`. On Windows that begins with the drive."""
        return Path(f"{relative.parts[0]}:/", *relative.parts[1:]) if os.name == "nt" else Path("/", relative)

    def _is_written(self, path: Path) -> bool:
        """An overlay also takes in a file that was only opened for writing, or given another mode."""
        status = path.lstat()
        if not (stat.S_ISREG(status.st_mode) and status.st_mtime):  # `child` gives what it installs the time 0
            return False
        real = self.real_path(path.relative_to(self._changes))
        filecmp.clear_cache()
        try:  # a copy may bring its own time, as with `cp -p`
            return real.stat().st_mtime_ns != status.st_mtime_ns or not filecmp.cmp(real, path, shallow=False)
        except OSError:
            return True

    def _works(self) -> bool:
        self.begin()
        try:
            return self._confined([sys.executable, "-I", "-S", "-c", ""], self._cwd, os.environ, lambda _: False) == 0
        except processes.NotStarted as error:
            self._check_room(str(error))
            return False

    def _confined(
        self, command: Sequence[str], cwd: Path, environment: Mapping[str, str], give_up: Callable[[float], bool]
    ) -> Optional[int]:
        confinement: Dict[str, List[str]] = {}
        if self.protection is Protection.OVERLAY:
            confinement["overlay"] = list(map(str, (self.scratch, self._changes, self.shared, *self._used)))
        elif self.protection is Protection.LANDLOCK:
            confinement["landlock"] = [str(self._changes), str(self.shared), _SHARED_MEMORY]
        elif self.protection is Protection.SEATBELT:
            command = ["/usr/bin/sandbox-exec", "-D", f"SCRATCH={self.scratch}", "-p", _SEATBELT, *command]
        return processes.run(command, cwd, environment, self.shared / "output", give_up, confinement)

    def _check_room(self, output: str = "") -> None:
        if shutil.disk_usage(self.scratch).free < _LEAST_ROOM or re.search(_NO_ROOM, output):
            raise UsageError(
                f"the scratch folder in {self.scratch.parent} is full, so there is no verdict. It holds all that the "
                "runs write; set TMPDIR to a folder with more room"
            )


def _nearest_folder(name: str) -> Path:
    path = Path(os.path.realpath(os.path.expanduser(name)))
    return next(each for each in (path, *path.parents) if os.path.isdir(each))


def _data_in_shared_memory() -> List[str]:
    """Folders, and files with an extension. The segments and semaphores of running programs are neither."""
    paths = [entry.path for entry in os.scandir(_SHARED_MEMORY)] if os.path.isdir(_SHARED_MEMORY) else []
    is_data = re.compile(r"/(?!sem\.)[^/]+\.[a-z]\w{0,4}$").search
    return sorted(path for path in paths if os.access(path, os.W_OK) and (os.path.isdir(path) or is_data(path)))
