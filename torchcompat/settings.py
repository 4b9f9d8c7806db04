"""Which torch a project was written for, and so which shims are on."""

import re
from contextlib import suppress
from pathlib import Path
from typing import FrozenSet, Iterable, NamedTuple, Optional, Set, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.dating import timeline
from torchcompat.dating.declared import claims
from torchcompat.dating.section import Entry, read_section
from torchcompat.dating.weighing import is_emulated, weigh
from torchcompat.errors import UsageError
from torchcompat.source.project import find_root
from torchcompat.versions import NEWEST_TORCH, NUMBERS, at_least, release

_USER_ONLY = "trust-pickles"


class Settings(NamedTuple):
    root: Path
    written_for: Optional[str]  # None if nothing says, or if the evidence disagrees on a behaviour that matters
    origin: str  # the start-up line
    shims: FrozenSet[str]  # the ids that are on, whatever is installed


def resolve(
    start: Path, written_for: Optional[str] = None, with_ids: Iterable[str] = (), without_ids: Iterable[str] = ()
) -> Settings:
    """The settings for the script or folder `start`. The arguments outrank the project's own files."""
    root = find_root(start)
    wanted, unwanted = _switches(Entry(" ".join(with_ids), "--with"), Entry(" ".join(without_ids), "--without"))
    section = read_section(start, root)
    absent = Entry("", "")
    file_wanted, file_unwanted = _switches(section.get("with", absent), section.get("without", absent))
    if _USER_ONLY in file_wanted - wanted - unwanted:
        raise UsageError(f"{section['with'].place}: a project cannot trust its own pickles; only --{_USER_ONLY} can")

    silent = [record for record in BREAKS.values() if record.kind is Kind.SILENT]
    named = section.get("written-for") if written_for is None else Entry(str(written_for), "--written-for")
    libraries = {record.library for record in silent}
    declared = claims(start, root, sorted(libraries - {"torch"} if named else libraries.union(timeline.COMPANIONS)))
    version: Optional[str]
    if named:
        version = _checked_version(named)
        origin = f"written for torch {version} ({named.place})"
    else:
        version, origin = weigh(declared, root)

    shims = {record.id for record in BREAKS.values() if record.kind is Kind.LOUD}
    if version is None or release(version) < release(NEWEST_TORCH):
        shims.update(record.id for record in silent if is_emulated(record, version, declared))
    return Settings(root, version, origin, frozenset((((shims | file_wanted) - file_unwanted) | wanted) - unwanted))


def _checked_version(entry: Entry) -> str:
    with suppress(ValueError):
        version = entry.value
        if not re.fullmatch(NUMBERS, version):
            from packaging.version import Version  # slow to import

            version = Version(version).base_version
        is_future = release(version) > release(NEWEST_TORCH) and at_least("torch", version)
        if "." in version and ("{}.{}".format(*release(version)) in timeline.RELEASES or is_future):
            return version
    releases = f"0.1 to 0.4, 1.0 to 1.13 and 2.0 to {NEWEST_TORCH}"
    raise UsageError(f"{entry.place}: {entry.value!r} is not a torch release; they are {releases}")


def _switches(on: Entry, off: Entry) -> Tuple[Set[str], Set[str]]:
    wanted, unwanted = _checked_ids(on), _checked_ids(off)
    for name in sorted(wanted):
        if name in unwanted:
            raise UsageError(f"{name} is turned on by {on.place} and off by {off.place}")
        if BREAKS[name].kind is Kind.EXPLAINED:
            raise UsageError(f"{on.place}: {name} cannot be emulated; see `torchcompat explain {name}`")
    return wanted, unwanted


def _checked_ids(entry: Entry) -> Set[str]:
    names = entry.value.replace(",", " ").split()
    for name in names:
        if name not in BREAKS:
            from difflib import get_close_matches

            hint = "".join(f"; did you mean {close}?" for close in get_close_matches(name, BREAKS, 1))
            raise UsageError(f"{entry.place}: there is no shim {name!r}{hint}")
    return set(names)
