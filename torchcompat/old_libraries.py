"""The installed libraries that are of a project's time, and so go back in time with it.

Every run asks, so this reads a few small files and imports none of the libraries.
"""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Container, Dict, Iterable, List, Mapping, NamedTuple, Optional, Sequence

from torchcompat import distributions
from torchcompat.dating import timeline
from torchcompat.dating.declared import claims
from torchcompat.source.code import Code
from torchcompat.versions import NEWEST_TORCH, release

RELEASED = "torchcompat-released"  # a file with the release's day, which `setup` adds to its metadata

_YEARS_OF_SUPPORT = 2  # for how long after a torch came out libraries were still written to work on it
# For frameworks that were installed by hand: the last release of each year, by the dates on PyPI.
_LAST_RELEASES = """
    year               2018    2019     2020    2021    2022    2023    2024
    allennlp           0.8.0   0.9.0    1.3.0   2.8.0   2.10.1  2.10.1  2.10.1
    fairseq            0       0.9.0    0.10.1  0.10.2  0.12.2  0.12.2  0.12.2
    fastai             1.0.39  1.0.60   2.1.10  2.5.3   2.7.10  2.7.13  2.7.18
    gym                0.10.9  0.15.4   0.18.0  0.21.0  0.26.2  0.26.2  0.26.2
    kornia             0       0.1.4    0.4.1   0.6.2   0.6.9   0.7.1   0.7.4
    mmcv               0.2.3   0.2.15   1.2.4   1.4.2   1.7.0   2.1.0   2.2.0
    pytorch-lightning  0       0.5.3    1.1.2   1.5.7   1.8.6   2.1.3   2.5.0
    timm               0       0.1.14   0.3.2   0.4.12  0.6.12  0.9.12  1.0.12
    torch-geometric    1.0.0   1.3.2    1.6.3   2.0.3   2.2.0   2.4.0   2.6.1
    transformers       0.1     2.3.0    4.1.1   4.15.0  4.25.1  4.36.2  4.47.1
"""
# For the rest: the year in which each release of `wheel`, which signs what it packs, was superseded.
_WHEEL_YEARS = ((31, 2018), (32, 2019), (35, 2020), (36, 2021), (37, 2022))
_IMPORTS = r"(?m)^[ \t]*(?:from +(\w+)|import +([\w., ]+))"


class Installed(NamedTuple):
    name: str  # normalised
    version: str
    metadata: Path  # its .dist-info or .egg-info

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    def read(self, name: str) -> str:
        with suppress(OSError):
            return (self.metadata / name).read_text("utf-8", "replace")
        return ""

    @property
    def needs(self) -> List[str]:
        """The names of the distributions that it asks for, except for extras."""
        lines = re.findall(r"(?m)^Requires-Dist: *([\w.-]+)(.*)", self.read("METADATA"))
        return [distributions.normalised(name) for name, rest in lines if "extra" not in rest]

    @property
    def paths(self) -> List[Path]:
        """Its packages and single modules."""
        listed = re.findall(r"(?m)^(\w+)(?:/[^,\n]*)?\.py,", self.read("RECORD")) or self.read("top_level.txt").split()
        # A namespace such as `google` is shared with others.
        found = (self.metadata.parent / end for name in sorted(set(listed)) for end in (name, f"{name}.py"))
        return [path for path in found if path.is_file() or (path / "__init__.py").is_file()]


def installed(folders: Optional[Iterable[str]] = None) -> Dict[str, Installed]:
    """The distributions in these folders, or else on `sys.path`."""
    found: Dict[str, Installed] = {}
    for folder in sys.path if folders is None else folders:
        with suppress(OSError):
            for entry in (entry for entry in os.listdir(folder) if entry.endswith("-info")):
                parts = re.fullmatch(r"([^-]+)-(\d[^-]*)(-py.*)?\.(dist|egg)-info", entry)
                if parts:
                    name = distributions.normalised(parts[1])
                    found.setdefault(name, Installed(name, parts[2], Path(folder, entry)))
    return found


class Found(NamedTuple):
    old: Sequence[Installed] = ()
    warnings: Sequence[str] = ()  # of those that the project pins, and that are installed in a much later release

    @property
    def announcement(self) -> str:
        """The end of the start-up line."""
        return f"; shimmed with it: {', '.join(map(str, self.old))}" if self.old else ""


def find(start: Path, root: Path, written_for: Optional[str], current: Container[str] = ()) -> Found:
    """Those that the code at `start` imports, and those that they need in turn, except the `current`."""
    if not written_for or release(written_for) >= release(NEWEST_TORCH):
        return Found()
    candidates = {name: each for name, each in installed().items() if distributions.is_dated(name)}
    # Reading the whole project is worth its time only where a framework is installed.
    imported = _imported(Code(start, None if distributions.DATED.isdisjoint(candidates) else root, root), candidates)
    last_year = int(timeline.first_day(written_for)[:4]) + _YEARS_OF_SUPPORT
    long_ago = int(timeline.first_day(NEWEST_TORCH)[:4]) - _YEARS_OF_SUPPORT
    # A framework may use one that the project only pins, as Lightning does its logger.
    asked = sorted({*imported, *(name for name, each in candidates.items() if (each.metadata / RELEASED).exists())})
    pins = [claim for group in claims(start, root, asked) for claim in group if claim.relation == "=="] if asked else []
    imported = sorted({*imported, *(claim.library for claim in pins)})
    old, warnings, names = [], [], list(imported)
    for library in map(candidates.__getitem__, names):  # which grows
        year, is_from_setup = _year(library), (library.metadata / RELEASED).exists()
        if library.name in current or not (library.name in (*imported, *distributions.DATED) or is_from_setup):
            continue
        pin = next((claim for claim in pins if claim.library == library.name), None)
        is_pinned = pin and release(pin.version) == release(library.version)
        if (year or 0) <= last_year and (is_pinned or (year and year <= long_ago)) and library.paths:
            old.append(library)
            names += sorted(set(library.needs).intersection(candidates).difference(names))
        elif pin and not (is_pinned or is_from_setup) and library.name in distributions.DATED:
            warnings.append(
                f"{library} may crash or give other results, since {pin.says}; `torchcompat setup` installs that"
            )
    return Found(old, warnings)


def too_new(modules: Iterable[str], written_for: Optional[str], old: Container[str] = ()) -> List[Installed]:
    """The frameworks behind these modules that `setup` would replace by a release of the project's time."""
    last_year = int(timeline.first_day(written_for or NEWEST_TORCH)[:4]) + _YEARS_OF_SUPPORT
    if last_year >= int(timeline.first_day(NEWEST_TORCH)[:4]):
        return []
    wanted = {distributions.BY_MODULE.get(module) for module in modules} - {None}
    return [
        library
        for name, library in installed().items()
        if distributions.by_declared_name(name) in wanted and distributions.is_dated(name) and name not in old
        if not (library.metadata / RELEASED).exists() and (_year(library) or last_year + 1) > last_year
    ]


def _imported(code: Code, candidates: Mapping[str, Installed]) -> List[str]:
    statements = (one or many for path in code.files for one, many in re.findall(_IMPORTS, code.text(path)))
    modules = {name for statement in statements for name in re.findall(r"(?:^|,) *(\w+)", statement)}
    names = {distributions.normalised(distributions.BY_MODULE.get(module, module)) for module in modules}
    # A fork such as mmcv-full, and what `setup` dated, may be imported under another name.
    return sorted(
        name
        for name, each in candidates.items()
        if (distributions.by_declared_name(name) or name).lower() in names
        or ((each.metadata / RELEASED).exists() and modules.intersection(path.stem for path in each.paths))
    )


def _year(library: Installed) -> Optional[int]:
    day = library.read(RELEASED)
    if day[:4].isdigit():
        return int(day[:4])
    (_, *years), *rows = map(str.split, _LAST_RELEASES.strip().splitlines())
    for name, *versions in rows:
        if name == distributions.by_declared_name(library.name):
            return int(years[0]) + sum(release(version) < release(library.version) for version in versions)
    packed_by = re.search(r"bdist_wheel \(0\.(\d+)", library.read("WHEEL"))
    return next((year for minor, year in _WHEEL_YEARS if packed_by and int(packed_by[1]) <= minor), None)
