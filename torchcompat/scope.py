"""Which files and which breaks a `check` or a `fix` is about."""

import functools
import os
from pathlib import Path
from typing import Dict, FrozenSet, Iterable, Iterator, List, NamedTuple, Optional, Sequence, Tuple

from torchcompat import old_libraries, settings
from torchcompat.catalog import BREAKS, PYTHON2
from torchcompat.catalog.record import Kind
from torchcompat.dating.declared import claims
from torchcompat.errors import UsageError
from torchcompat.findings.finding import VISIBLE_FLAGS
from torchcompat.findings.search import Search
from torchcompat.settings.section import read_section
from torchcompat.source.project import python_files
from torchcompat.source.reading import Source
from torchcompat.source.text import folders_up

# Of Python 2's, those that are worth a finding in any project.
_LOUD = frozenset(record.id for record in BREAKS.values() if record.kind is Kind.LOUD) - PYTHON2
_LOUD |= {"python2-syntax", "python2-names"}


class FileSettings(NamedTuple):
    root: Path
    start: Path  # the folder or notebook that was dated
    written_for: Optional[str]
    origin: str  # which torch the project was written for, and how that is known
    ids: FrozenSet[str]  # the breaks to look for
    unsure: FrozenSet[str]  # those of them that matter only if the project is old enough, which nothing says
    outgrown: FrozenSet[str]  # the loud breaks whose shims are off, since the project is later than their errors
    libraries: Sequence[old_libraries.Installed] = ()  # the old ones, which go back in time with the project

    @property
    def is_python2(self) -> bool:
        return "python2-syntax" in self.ids

    def search(self, source: Source) -> Search:
        """What `check` and `fix` have to say of a file."""
        return Search(source, self.ids | VISIBLE_FLAGS, self.written_for, self.outgrown)


def require_paths(paths: Sequence[str]) -> None:
    for name in paths:
        if not os.path.exists(name):
            raise UsageError(f"{name}: no such file or folder")


def files_in_scope(paths: Sequence[str], written_for: Optional[str]) -> Iterator[Tuple[Path, FileSettings]]:
    """Each file, with the settings that `run` would find for the path that it came under."""
    require_paths(paths)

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


def origins(scopes: Iterable[FileSettings]) -> List[str]:
    """The version line of the outermost folder, and one for each other version, with the paths that have it."""
    by_version: Dict[Optional[str], Dict[Path, str]] = {}
    for scope in sorted(scopes, key=lambda scope: (scope.start.suffix == ".ipynb", len(scope.start.parts))):
        by_version.setdefault(scope.written_for, {})[scope.start] = scope.origin
    lines: List[str] = []
    for starts in by_version.values():
        (start, origin), *others = starts.items()
        more = f" and {len(others)} more" if others else ""
        lines.append(f"{start}{more}: {origin}" if lines else origin)
    return lines


def _scope(start: Path, found: settings.Settings) -> FileSettings:
    explained = {record.id for record in BREAKS.values() if record.kind is Kind.EXPLAINED and not record.pins}
    ids = found.shims | explained | found.bounds | found.undecided
    if "python2-syntax" not in ids:
        ids -= PYTHON2 - found.shims
    libraries = old_libraries.find(start, found.root, found.written_for, found.current)
    origin, outgrown = found.origin + libraries.announcement, _LOUD - ids - found.unwanted
    return FileSettings(found.root, start, found.written_for, origin, ids, found.undecided, outgrown, libraries.old)
