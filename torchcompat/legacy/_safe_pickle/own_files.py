"""The bytes that this run wrote, which it may read again on trust.

They are known by their SHA-256, taken on the way to the file. A path proves nothing, since another program can
replace the file at any moment; for the same reason, what is loaded is the copy in memory that was checked.
"""

import contextlib
import glob
import hashlib
import io
import os
from typing import Any, Iterator, Optional, Set

from torchcompat import context
from torchcompat.legacy._safe_pickle.errors import is_path, opened

_CHUNK = 2**24

_digests: Set[str] = set()


class _Recorder(io.RawIOBase):
    """It has no descriptor and cannot seek, so every byte passes through `write`, once and in order."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.digest = hashlib.sha256()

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
        return view.nbytes


@contextlib.contextmanager
def recording(file: Any) -> Iterator[Any]:
    """A binary file that writes to `file`, a path or a file object. What it got is trusted if all went well."""
    with open(file, "wb") if is_path(file) else contextlib.nullcontext(file) as stream:
        recorder = _Recorder(stream)
        yield recorder
        stream.flush()
    digest = recorder.digest.hexdigest()
    _digests.add(digest)
    if context.current.run_folder:  # for the run's other processes
        with contextlib.suppress(OSError), open(_marker_file(digest), "wb"):
            pass


def if_own(file: Any) -> Optional[io.BytesIO]:
    """The rest of `file`, if this run wrote exactly that."""
    if not _digests and not (context.current.run_folder and glob.glob(glob.escape(_marker_file("")) + "*")):
        return None  # without reading what may be many gigabytes
    with opened(file) as stream:
        data = stream.read()
    digest = hashlib.sha256(data).hexdigest()
    is_own = digest in _digests or (context.current.run_folder and os.path.exists(_marker_file(digest)))
    return io.BytesIO(data) if is_own else None


def _marker_file(digest: str) -> str:
    return os.path.join(context.current.run_folder, f"saved-{digest}")
