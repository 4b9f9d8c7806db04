"""Writing a trace, a line at a time, to a file that is this process's own."""

import contextlib
import itertools
import json
import math
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, Dict, List, Optional

from torchcompat import __version__, versions
from torchcompat.errors import UsageError
from torchcompat.libraries import LIBRARIES

FORMAT = "torchcompat-trace"
FORMAT_VERSION = 2

_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False)


def begin(path: str, header: Dict[str, Any]) -> None:
    """Replace what an earlier run left at `path` with the header alone, so that nothing stale passes for this run's."""
    folder, name = os.path.split(path)
    stem, suffix = os.path.splitext(name)
    try:
        refuse_other_file(path)
        os.makedirs(folder, exist_ok=True)
        for other in os.listdir(folder):
            is_sibling = re.fullmatch(rf"{re.escape(stem)}(\.rank\d+|\.process\d+)+{re.escape(suffix)}", other)
            if is_sibling and _is_trace(os.path.join(folder, other)):
                os.remove(os.path.join(folder, other))
        with open(path, "wb") as file:
            file.write(_header_line(header))
    except OSError as error:
        raise UsageError(f"--trace {path}: {error.strerror}") from None


def refuse_other_file(path: str) -> None:
    if os.path.exists(path) and not (os.path.isfile(path) and (_is_trace(path) or not os.path.getsize(path))):
        raise UsageError(f"--trace {path}: it exists and is not a trace, so it is not overwritten")


def is_unclaimed(path: str) -> bool:
    """Whether the file holds only the header that `begin` wrote."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return bool(file.readline()) and not file.read(1)
    return False


class Writer:
    """Rank 0, or the first process to write, gets the file that the user named. Others get one beside it."""

    def __init__(self, path: str, header: Dict[str, Any]) -> None:
        rank = _rank()
        stem, suffix = os.path.splitext(path)
        stem += f".rank{rank}" if rank else ""
        found = {library: versions.installed(library) for library in LIBRARIES}
        installed = {library: ".".join(map(str, release)) for library, release in found.items() if release}
        imported = [library for library in installed if LIBRARIES[library].module in sys.modules]
        facts = {"rank": rank, "process": os.getpid(), "versions": installed, "imported": imported}
        with contextlib.suppress(ImportError):  # the reference of `verify` lacks our requirements
            facts["exposed"] = _exposed()
        start = _line({"event": "start", **facts})
        for number in itertools.count(1):
            self._path = stem + (f".process{number}" if number > 1 else "") + suffix
            if self._claim(_header_line(header), start):
                break

    def _claim(self, header: bytes, start: bytes) -> bool:
        """Of processes that race for a file, the one whose start line comes first has it."""
        try:
            with open(self._path, "xb") as file:
                file.write(header + start)
            return True
        except FileExistsError:
            with open(self._path, "a+b", buffering=0) as file:
                if file.tell() != len(header):
                    return False
                file.write(start)
                file.seek(len(header))
                return file.read(len(start)) == start

    def write(self, record: Dict[str, Any]) -> None:
        # Opened for each line, so that a killed run loses nothing and no worker inherits the file.
        with open(self._path, "ab") as file:
            file.write(_line(record))


def _rank() -> Optional[int]:
    distributed: Any = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        return int(distributed.get_rank())
    return int(os.environ["RANK"]) if os.environ.get("RANK", "").isdigit() else None


def _exposed() -> List[str]:
    """The silent changes that show in the source which this run has imported. They narrow down `diff`'s suspects."""
    from torchcompat.findings.exposure import exposure
    from torchcompat.source.project import Project, find_root

    script = getattr(sys.modules.get("__main__"), "__file__", None)
    if not script:
        return []
    project = Project([str(find_root(Path(script)))])
    # Plain modules only: a look at one that loads lazily would load it.
    files = {vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is ModuleType}
    nearby = {file for file in files if isinstance(file, str) and file.startswith(project.roots)} | {script}
    return sorted(exposure(Path(file) for file in nearby if file.endswith(".py") and project.contains(file)))


def _is_trace(path: str) -> bool:
    with open(path, "rb") as file:
        return FORMAT.encode() in file.read(40)


def _header_line(header: Dict[str, Any]) -> bytes:
    return _line({"format": FORMAT, "version": FORMAT_VERSION, "torchcompat": __version__, **header})


def _line(record: Dict[str, Any]) -> bytes:
    try:
        text = _ENCODER.encode(record)
    except ValueError:
        text = _ENCODER.encode(_strict(record))
    return text.encode() + b"\n"


def _strict(value: Any) -> Any:
    """JSON has no NaN or infinity, so they are written as strings."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_strict(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
