"""Replacing a file so that, whatever happens, it is whole and old or whole and new."""

import contextlib
import errno
import os
import stat
import tempfile
from pathlib import Path


def replace_file(path: Path, old: bytes, new: bytes) -> None:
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
