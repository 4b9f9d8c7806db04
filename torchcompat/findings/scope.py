"""Which files and which breaks a `check` or a `fix` is about."""

import os
from pathlib import Path
from typing import Dict, FrozenSet, Iterator, NamedTuple, Optional, Sequence, Tuple

from torchcompat import settings
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.errors import UsageError
from torchcompat.source import timeline
from torchcompat.source.project import python_files
from torchcompat.versions import release


class Scope(NamedTuple):
    root: Path
    origin: str  # which torch the project was written for, and how that is known
    ids: FrozenSet[str]  # the breaks to look for
    unsure: FrozenSet[str]  # those of them that matter only if the project is old enough, which nothing says


def files_in_scope(paths: Sequence[str], written_for: Optional[str]) -> Iterator[Tuple[Path, Scope]]:
    """Each file, with the settings that `run` would find for the path that it came under."""
    for name in paths:
        if not os.path.exists(name):
            raise UsageError(f"{name}: no such file or folder")
    scopes: Dict[Path, Scope] = {}
    seen = set()
    for path in map(Path, paths):
        folder = path if path.is_dir() else path.parent
        if folder not in scopes:
            scopes[folder] = _scope(folder, written_for)
        for file in python_files([path]):
            real = os.path.realpath(file)
            if real not in seen:
                seen.add(real)
                yield file, scopes[folder]


def _scope(folder: Path, written_for: Optional[str]) -> Scope:
    found = settings.resolve(folder, written_for)
    explained = {record.id for record in BREAKS.values() if record.kind is Kind.EXPLAINED}
    unsure = set()
    if found.written_for is None:
        sign = timeline.latest_sign(found.root, after="0")
        oldest = release(sign.version if sign else "0")
        for record in BREAKS.values():
            since = record.since if record.library == "torch" else record.torch_since or "0"
            if record.kind is Kind.SILENT and record.id not in found.shims and oldest < release(since):
                unsure.add(record.id)
    return Scope(found.root, found.origin, frozenset(found.shims | explained | unsure), frozenset(unsure))
