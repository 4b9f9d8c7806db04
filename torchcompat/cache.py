"""What is made from source, kept in the user's cache folder: rewritten code, and the catalog's records."""

import contextlib
import marshal
import os
import re
import sys
import time
from importlib.util import MAGIC_NUMBER, source_hash
from typing import Any

from torchcompat.folders import cache_folder

_SECONDS_KEPT = 30 * 24 * 3600
_ENTRY_NAME = r"[0-9a-f]{16}\.torchcompat"  # the folder may also hold the user's files


class Cache:
    """One entry for each path and tag, valid for one source. Where the folder cannot be used, nothing is kept."""

    def __init__(self, tag: str) -> None:
        self._folder = os.path.join(cache_folder(), "code")
        self._prefix = MAGIC_NUMBER + f"{tag} {sys.flags.optimize} ".encode()
        self._is_pruned = False

    def load(self, path: str, source: bytes) -> Any:
        with contextlib.suppress(OSError), open(self._entry(path), "rb") as file:
            stored = file.read()
            # The second hash shows a write that was cut short.
            if stored[:16] == source_hash(source) + source_hash(stored[16:]):
                return marshal.loads(stored[16:])
        return None

    def store(self, path: str, source: bytes, value: Any) -> None:
        data = marshal.dumps(value)
        with contextlib.suppress(OSError):
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            with open(self._entry(path), "wb") as file:
                file.write(source_hash(source) + source_hash(data) + data)
            self._prune()

    def _entry(self, path: str) -> str:
        return os.path.join(self._folder, source_hash(self._prefix + os.fsencode(path)).hex() + ".torchcompat")

    def _prune(self) -> None:
        if not self._is_pruned:
            self._is_pruned = True
            for entry in os.scandir(self._folder):
                if re.fullmatch(_ENTRY_NAME, entry.name) and entry.stat().st_mtime < time.time() - _SECONDS_KEPT:
                    os.remove(entry.path)


def sources_in(*folders: str) -> bytes:
    """The names and contents of the Python files that lie directly in these folders."""
    parts = []
    for folder in folders:
        for name in sorted(os.listdir(folder)):
            if name.endswith(".py") and not name.startswith("."):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    parts += [os.fsencode(file.name), file.read()]
    return b"\0".join(parts)
