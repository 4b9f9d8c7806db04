"""Noting the files that a run reads, draws plots into, or is refused."""

import errno
import functools
import os
import shutil
import stat
import sys
from typing import Any, Callable, Set, Tuple

from torchcompat._typing import WhenImported
from torchcompat.folders import OWN_PACKAGE, cache_folder
from torchcompat.trace.probe import Note, Probe
from torchcompat.trace.probing.patching import wrap

# For each audit event that changes a folder's entries, how many of its arguments are such paths.
_CHANGES = {"os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.rename": 2, "shutil.rmtree": 1}
# These write from C++, unseen by audit hooks: the module, the function and the position of its path.
_WRITERS = (("torch", "save", 1), ("cv2", "imwrite", 0))
_MOST_NOTED = 1000


def watch(probe: Probe, when_imported: WhenImported) -> None:
    watcher = _Watcher(probe)
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(watcher.audit)
    for module, name, position in _WRITERS if probe.writable else ():
        when_imported(module, functools.partial(wrap, name=name, wrapper=functools.partial(watcher.write, position)))
    when_imported("matplotlib.figure", lambda module: wrap(module.Figure, "savefig", watcher.save_plot))
    for name in ("rename", "replace"):
        setattr(os, name, _Rename(getattr(os, name)))


class _Watcher:
    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self._noted: Set[Tuple[Note, str]] = set()
        cache = os.path.realpath(cache_folder())  # in a copy of the home folder it is a link
        self._libraries = (sys.prefix, sys.base_prefix, *OWN_PACKAGE, cache, "/proc/", "/sys/", "/dev/")

    def audit(self, event: str, arguments: Tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], (str, os.PathLike)) and len(self._noted) < _MOST_NOTED:
            path = os.fsdecode(arguments[0])
            if not arguments[2] & (os.O_WRONLY | os.O_RDWR):
                if not path.endswith((".py", ".pyc")) and not path.startswith(self._libraries):
                    self._note(Note.READ, os.path.realpath(path))
            elif not path.startswith(self._probe.folder):
                self._changes(os.path.realpath(path))
        elif event in _CHANGES and self._probe.writable:
            for path in map(os.fsdecode, arguments[: _CHANGES[event]]):
                folder, name = os.path.split(path.rstrip("/"))
                if not (event == "os.mkdir" and os.path.exists(path)):
                    self._changes(os.path.join(os.path.realpath(folder), name))

    def write(self, position: int, original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        for path in args[position : position + 1]:
            if isinstance(path, (str, os.PathLike)):
                self._changes(os.path.realpath(path))
        return original(*args, **kwargs)

    def save_plot(self, original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        path = args[1] if args[1:] else kwargs.get("fname")
        path = path if isinstance(path, (str, os.PathLike)) else getattr(path, "name", None)
        if isinstance(path, (str, os.PathLike)):
            self._probe.note(Note.NO_RESULT, os.path.realpath(path))
        return original(*args, **kwargs)

    def _changes(self, path: str) -> None:
        writable = self._probe.writable
        if writable and not path.startswith((*writable, *self._libraries)) and "__pycache__" not in path:
            self._note(Note.REFUSED, path)

    def _note(self, kind: Note, path: str) -> None:
        if (kind, path) not in self._noted:
            self._noted.add((kind, path))
            self._probe.note(kind, path)


class _Rename:
    """Copies where the protection makes one file system look like two. No function, since pathlib would bind that."""

    def __init__(self, original: Callable[..., None]) -> None:
        functools.update_wrapper(self, original)
        self._original = original

    def __call__(self, src: Any, dst: Any, **kwargs: Any) -> None:
        try:
            self._original(src, dst, **kwargs)
        except OSError as error:
            if error.errno != errno.EXDEV or kwargs:
                raise
            if stat.S_ISDIR(os.lstat(src).st_mode):  # a missing source raises here, while `dst` is whole
                if os.path.isdir(dst):
                    os.rmdir(dst)  # which fails, as a rename does, unless it is empty
                shutil.copytree(src, dst, symlinks=True)
                shutil.rmtree(src)
            else:
                if os.path.lexists(dst):
                    os.remove(dst)
                shutil.copy2(src, dst, follow_symlinks=False)
                os.remove(src)
