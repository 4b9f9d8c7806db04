"""Which files and which breaks a `check` or a `fix` is about."""

import functools
import os
from pathlib import Path
from typing import FrozenSet, Iterator, NamedTuple, Optional, Sequence, Tuple

from torchcompat import old_libraries, settings
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.dating.declared import claims
from torchcompat.errors import UsageError
from torchcompat.findings.finding import VISIBLE_FLAGS
from torchcompat.findings.search import Search
from torchcompat.settings.section import read_section
from torchcompat.source.project import python_files
from torchcompat.source.reading import Source
from torchcompat.source.text import folders_up

_LOUD = frozenset(record.id for record in BREAKS.values() if record.kind is Kind.LOUD)


class FileSettings(NamedTuple):
    root: Path
    written_for: Optional[str]
    origin: str  # which torch the project was written for, and how that is known
    ids: FrozenSet[str]  # the breaks to look for
    unsure: FrozenSet[str]  # those of them that matter only if the project is old enough, which nothing says
    outgrown: FrozenSet[str]  # the loud breaks whose shims are off, since the project is later than their errors
    libraries: Sequence[old_libraries.Installed] = ()  # the old ones, which go back in time with the project

    def search(self, source: Source) -> Search:
        """What `check` and `fix` have to say of a file."""
        return Search(source, self.ids | VISIBLE_FLAGS, self.written_for, self.outgrown)


def files_in_scope(paths: Sequence[str], written_for: Optional[str]) -> Iterator[Tuple[Path, FileSettings]]:
    """Each file, with the settings that `run` would find for the path that it came under."""
    for name in paths:
        if not os.path.exists(name):
            raise UsageError(f"{name}: no such file or folder")

    @functools.lru_cache(maxsize=None)
    def scope_of(start: Path) -> FileSettings:
        return _scope(start, settings.resolve(start, written_for))

    @functools.lru_cache(maxsize=None)
    def names_a_version(folder: Path) -> bool:
        return bool(claims(folder, folder, ["torch"]) or read_section(folder, folder))

    seen = set()
    for path in map(Path, paths):
        start = path if path.is_dir() else path.parent
        for file in python_files([path]):
            real = Path(os.path.realpath(file))
            if real in seen:
                continue
            seen.add(real)
            scope = scope_of(start)
            if file.suffix == ".ipynb" and not written_for:  # often years younger than the code around it
                scope = scope_of(file)
            elif scope.unsure:  # a repository of several projects may name a version only inside each
                home = next(filter(names_a_version, folders_up(real, Path(os.path.realpath(start)))[:-1]), None)
                scope = scope_of(home) if home and scope_of(home).written_for else scope
            yield file, scope


def _scope(start: Path, found: settings.Settings) -> FileSettings:
    explained = {record.id for record in BREAKS.values() if record.kind is Kind.EXPLAINED and not record.pins}
    ids = found.shims | explained | found.bounds | found.undecided
    libraries = old_libraries.find(start, found.root, found.written_for, found.current)
    origin, outgrown = found.origin + libraries.announcement, _LOUD - ids - found.unwanted
    return FileSettings(found.root, found.written_for, origin, ids, found.undecided, outgrown, libraries.old)
