"""Which files and which breaks a `check` or a `fix` is about."""

import functools
import os
from pathlib import Path
from typing import FrozenSet, Iterator, NamedTuple, Optional, Sequence, Tuple

from torchcompat import settings
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.dating import timeline
from torchcompat.errors import UsageError
from torchcompat.source.project import python_files
from torchcompat.versions import release


class Scope(NamedTuple):
    root: Path
    knows_version: bool
    origin: str  # which torch the project was written for, and how that is known
    ids: FrozenSet[str]  # the breaks to look for
    unsure: FrozenSet[str]  # those of them that matter only if the project is old enough, which nothing says


def files_in_scope(paths: Sequence[str], written_for: Optional[str]) -> Iterator[Tuple[Path, Scope]]:
    """Each file, with the settings that `run` would find for the path that it came under."""
    for name in paths:
        if not os.path.exists(name):
            raise UsageError(f"{name}: no such file or folder")
    latest_sign = functools.lru_cache(maxsize=None)(timeline.latest_sign)  # it reads the whole project

    @functools.lru_cache(maxsize=None)
    def scope_of(folder: Path) -> Scope:
        found = settings.resolve(folder, written_for)
        sign = None if found.written_for else latest_sign(found.root, "0")
        return _scope(found, sign.version if sign else "0")

    seen = set()
    for path in map(Path, paths):
        scope = scope_of(path if path.is_dir() else path.parent)
        for file in python_files([path]):
            real = os.path.realpath(file)
            if real not in seen:
                seen.add(real)
                # A repository of several projects may name a version only inside each.
                nearer = scope_of(file.parent) if scope.unsure else scope
                yield file, nearer if nearer.knows_version else scope


def _scope(found: settings.Settings, oldest: str) -> Scope:
    """`oldest` is the first torch that the source could run on."""
    explained = {record.id for record in BREAKS.values() if record.kind is Kind.EXPLAINED}
    unsure = set()
    if found.written_for is None:
        for record in BREAKS.values():
            since = record.torch_since
            if record.kind is Kind.SILENT and record.id not in found.shims and release(oldest) < release(since):
                unsure.add(record.id)
    ids = frozenset(found.shims | explained | unsure)
    return Scope(found.root, found.written_for is not None, found.origin, ids, frozenset(unsure))
