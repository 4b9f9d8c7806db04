"""Temporary folders that do not outlast a killed process: the next one to be made in the same place removes them.

Each holds a lock file that its maker keeps locked. The system drops the lock when the maker and its forks have ended.
"""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
from typing import Dict, Optional

_PREFIX = "torchcompat-"
_LOCK = "torchcompat.lock"
_locks: Dict[str, int] = {}  # the open lock file of each folder that this process made


def make(purpose: str, parent: Optional[str] = None) -> str:
    """A new private folder in `parent`, or else in the temporary folder. Raises OSError if there is no room."""
    folder = os.path.abspath(tempfile.mkdtemp(prefix=f"{_PREFIX}{purpose}-", dir=parent))
    clear(os.path.dirname(folder))
    try:
        lock = _locks[folder] = os.open(os.path.join(folder, _LOCK), os.O_RDWR | os.O_CREAT, 0o600)
        if _try_lock(lock):  # the name comes second, so that nobody takes a new folder for an abandoned one
            os.write(lock, _host())
    except OSError:
        remove(folder)
        raise
    return folder


def clear(parent: str) -> None:
    """Remove the folders in `parent` whose makers are dead."""
    with contextlib.suppress(OSError):
        for name in os.listdir(parent):
            folder = os.path.join(parent, name)
            if name.startswith(_PREFIX) and folder not in _locks and is_abandoned(folder):
                remove(folder)


def is_abandoned(folder: str) -> bool:
    """Whether `make` made this folder, on this host, and its maker is dead. Locks may not reach across hosts."""
    with contextlib.suppress(OSError), open(os.path.join(folder, _LOCK), "r+b", buffering=0) as lock:
        return not os.path.islink(folder) and lock.read() == _host() and _try_lock(lock.fileno())
    return False


def remove(folder: str) -> None:
    """Remove a folder, also what was made read-only in it. No link is followed."""
    if folder in _locks:
        with contextlib.suppress(OSError):  # a script may have closed every descriptor
            os.close(_locks.pop(folder))
    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in (".", *folders, *files)):
            if not os.path.islink(path) and (os.path.isdir(path) or os.name == "nt"):
                with contextlib.suppress(OSError):
                    os.chmod(path, stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:  # it is held, or this file system has no locks
        return False
    return True


def _host() -> bytes:
    return os.fsencode(os.environ.get("COMPUTERNAME", "-") if sys.platform == "win32" else os.uname().nodename)
