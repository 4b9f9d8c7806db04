"""Replacing a file so that, whatever happens, it is whole and old or whole and new, and can be restored."""

import contextlib
import errno
import os
import stat
import tempfile
import time
from pathlib import Path
from typing import Dict, Optional

from torchcompat.source import git
from torchcompat.source.project import BACKUP_FOLDER


def write_file(path: Path, old: Optional[bytes], new: bytes) -> None:
    """Replace a file, or with `old` None create it."""
    if old is not None:
        _replace(path, old, new)
        return
    with open(path, "xb", buffering=0) as file:
        try:
            rest = memoryview(new)
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except BaseException:
            path.unlink()
            raise


class Backups:
    """Copies of the files that git cannot restore, in one new folder at the top of each project."""

    def __init__(self) -> None:
        self.folders: Dict[Path, Path] = {}

    def keep(self, path: Path, data: bytes, root: Path) -> None:
        path = Path(os.path.realpath(path))
        if git.contents(path.parent, [f"HEAD:./{path.name}"]) == [data]:
            return
        root = root if root in path.parents else path.parent
        home = root / BACKUP_FOLDER
        if home.is_symlink():
            raise OSError(errno.ELOOP, f"{BACKUP_FOLDER} is a link, so no copy can be kept there")
        home.mkdir(exist_ok=True)
        folder = self.folders.get(root) or Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=home))
        copy = folder / path.relative_to(root)
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_file(copy, None, data)
        except OSError:
            with contextlib.suppress(OSError):
                os.removedirs(copy.parent)  # as far as they are empty
            raise
        self.folders[root] = folder
        copy.chmod(stat.S_IMODE(path.stat().st_mode))
        with contextlib.suppress(FileExistsError):
            write_file(home / ".gitignore", None, b"*\n")


def _replace(path: Path, old: bytes, new: bytes) -> None:
    """Raises OSError, with the file as it was, if it is read-only, has changed meanwhile or can't be written."""
    path = Path(os.path.realpath(path))
    status = path.stat()
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    # Hidden, and no `.py`: if we are killed, nothing imports or checks what is left.
    descriptor, temporary = tempfile.mkstemp(prefix=".torchcompat-", suffix=".tmp", dir=str(path.parent))
    try:
        with open(descriptor, "wb") as file:
            file.write(new)
            file.flush()
            os.fsync(descriptor)
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(temporary, status.st_uid, status.st_gid)
        os.chmod(temporary, stat.S_IMODE(status.st_mode))
        if path.read_bytes() != old:
            raise OSError(errno.EBUSY, "it changed while it was being fixed")
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        raise
