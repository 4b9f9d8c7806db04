"""What the report of a `run` says about each file."""

import hashlib
import os
from pathlib import Path
from typing import Dict, List, Optional, Set, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.errors import UsageError
from torchcompat.folders import is_installed, relative
from torchcompat.runtime import report
from torchcompat.source.reading import Place


class RunReport:
    def __init__(self, path: str) -> None:
        contents = report.read(path)
        self.written_for: Optional[str] = contents["written_for"]
        self.seen: Set[str] = set()
        self.without_line: Set[str] = set()  # the shims that took effect where no line of the project was running
        self.flags: Dict[str, str] = {}  # the flags that took effect, each with its first place
        self.is_complete = contents.get("complete", True)
        self._root = Path(contents["root"])
        self._digests: Dict[str, str] = contents["files"]
        self._effects: Dict[str, List[Tuple[str, Place]]] = {}
        self._asked: Set[str] = set()
        for effect in contents["effects"]:
            name, file, line = effect["id"], effect["file"], effect["line"]
            if not (isinstance(name, str) and isinstance(file, str) and isinstance(line, int)):
                raise UsageError(f"{path} is not a report of `torchcompat run --report`")
            if name not in BREAKS:
                raise UsageError(f"{path} names the shim {name!r}, which this torchcompat lacks; upgrade it")
            place = Place(effect.get("cell") or None, line)
            # `--cpu` and `--trust-pickles` are choices for one run, and nothing to write into a project.
            if BREAKS[name].kind is Kind.OPTIONAL:
                self.flags.setdefault(name, f"{file}:{place}" if file else "")
            elif BREAKS[name].kind is not Kind.EXPLAINED:
                self.seen.add(name)
                if file:
                    self._effects.setdefault(file, []).append((name, place))
                else:
                    self.without_line.add(name)

    def unasked(self) -> List[Path]:
        """The files with effects that `effects_in` has not been asked about, except those of libraries."""
        files = (self._root / name for name in self._effects if name not in self._asked)
        return [file for file in files if not is_installed(str(file)) and os.path.isfile(file)]

    def effects_in(self, path: Path, root: Path, data: bytes) -> Optional[List[Tuple[str, Place]]]:
        """Each id and place for a file with these bytes; None if the report is of another state of the file."""
        real = os.path.realpath(path)
        # The project may have been moved or copied since.
        names = (relative(real, base) for base in (self._root, root))
        name = next((name for name in (*names, real) if name in self._effects), None)
        if name is None:
            return []
        self._asked.add(name)
        return self._effects[name] if self._digests.get(name) == hashlib.sha256(data).hexdigest() else None
