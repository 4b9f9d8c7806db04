"""The bytes that this user's runs wrote, which may be read again on trust.

They are known by their size and SHA-256, taken on the way to the file and kept as the name of an empty one. A path
proves nothing, since another program can replace the file at any moment; for the same reason, what is loaded is the
copy in memory that was checked.
"""

import contextlib
import hashlib
import io
import os
import sys
from typing import Any, Iterator, Optional, Set

from torchcompat import context
from torchcompat.folders import cache_folder
from torchcompat.legacy._safe_pickle.errors import is_path, opened

_CHUNK = 2**24

_marks: Set[str] = set()


class _Recorder(io.RawIOBase):
    """It has no descriptor and cannot seek, so every byte passes through `write`, once and in order."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.digest = hashlib.sha256()
        self.size = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        view = memoryview(data)
        if view.nbytes:
            view = view.cast("B")
            for start in range(0, len(view), _CHUNK):
                chunk = bytes(view[start : start + _CHUNK])  # another process may be training these very weights
                self.digest.update(chunk)
                self._file.write(chunk)
        self.size += view.nbytes
        return view.nbytes


@contextlib.contextmanager
def recording(file: Any) -> Iterator[Any]:
    """A binary file that writes to `file`, a path or a file object. What it got is trusted if all went well."""
    with open(file, "wb") if is_path(file) else contextlib.nullcontext(file) as stream:
        recorder = _Recorder(stream)
        yield recorder
        stream.flush()
    mark = f"{recorder.size}-{recorder.digest.hexdigest()}"
    _marks.add(mark)
    with contextlib.suppress(OSError):
        os.makedirs(_lasting_folder(), 0o700, exist_ok=True)
    for folder in _folders():
        with contextlib.suppress(OSError), open(os.path.join(folder, mark), "wb"):
            pass


def if_own(file: Any) -> Optional[io.BytesIO]:
    """The rest of `file`, if a run of this user wrote exactly that."""
    marks = set(_marks)
    for folder in _folders():
        with contextlib.suppress(OSError):
            marks.update(os.listdir(folder))
    with opened(file) as stream:
        start = stream.tell()
        stream.seek(0, os.SEEK_END)
        size = stream.tell() - start
        if not any(mark.startswith(f"{size}-") for mark in marks):
            return None  # without reading what may be many gigabytes
        stream.seek(start)
        data = stream.read()
    return io.BytesIO(data) if f"{len(data)}-{hashlib.sha256(data).hexdigest()}" in marks else None


def _lasting_folder() -> str:
    return os.path.join(cache_folder(), "saved")


def _folders() -> Iterator[str]:
    """The run's own serves its other processes where the cache cannot be written."""
    return filter(_is_private, (_lasting_folder(), context.current.run_folder))


def _is_private(folder: str) -> bool:
    """Whoever can make a file in it could have a checkpoint trusted."""
    try:
        status = os.stat(folder)
    except OSError:
        return False
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)
