"""The breaks that only an older release of a library cures, and where a project meets them."""

import re
from pathlib import Path
from typing import AbstractSet, Dict, Iterable, Iterator, List, NamedTuple

from torchcompat import versions
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break
from torchcompat.libraries import LIBRARIES
from torchcompat.source.code import Code
from torchcompat.source.text import place_of


class Bound(NamedTuple):
    record: Break
    place: str

    @property
    def limit(self) -> versions.Release:
        """The first release that is too new."""
        return versions.release(self.record.pins[0].partition("<")[2])


def met(code: Code, files: List[Path], ids: AbstractSet[str]) -> Iterator[Bound]:
    """The first place of each. Only the files that spell one of a record's names are parsed."""
    for record in (BREAKS[name] for name in sorted(ids)):
        # The module that the rules name, or for methods the library's own.
        module = record.rules[0].target.partition(".")[0] or LIBRARIES[record.library].module
        imports = rf"(?m)^[ \t]*(?:from +|import +(?:.*, *)?){module}\b"
        if any(module in code.text(path) and re.search(imports, code.bare(path)) for path in files):
            words = {rule.target.rpartition(".")[2] for rule in record.rules}
            likely = (path for path in files if any(word in code.text(path) for word in words))
            place = next((place for path in likely for place in _places(record, path, code)), None)
            if place:
                yield Bound(record, place)


def tightest(bounds: Iterable[Bound]) -> Dict[str, Bound]:
    """By library."""
    return {bound.record.library: bound for bound in sorted(bounds, key=lambda bound: bound.limit, reverse=True)}


def warnings(code: Code, files: List[Path], ids: AbstractSet[str]) -> Iterator[str]:
    """A line for each library that is installed in a release beyond its bound."""
    for library, bound in tightest(met(code, files, ids)).items():
        record, found = bound.record, versions.installed(library)
        if found and found >= bound.limit:
            name = next(filter(versions.installed, LIBRARIES[library].variants), library)
            pins = " ".join(f'"{pin}"' for pin in (name + record.pins[0][len(library) :], *record.pins[1:]))
            version = ".".join(map(str, found))
            yield f"{name} {version} is too new for {bound.place}: {record.summary} ({record.id})\n  pip install {pins}"


def _places(record: Break, path: Path, code: Code) -> List[str]:
    from torchcompat.findings.search import search_file  # slow to import, and few projects get here

    search = search_file(path, {record.id})
    # What one file leaves open, such as whose `step` it calls, is settled by the project's import of the library.
    found = (*search.findings(), *search.unseen())
    return [place_of(path, search.source.place(one.line), code.root) for one in found]
