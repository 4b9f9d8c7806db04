"""Which torch a project was written for, and so which shims are on."""

import re
from contextlib import suppress
from pathlib import Path
from typing import FrozenSet, Iterable, List, NamedTuple, Optional, Set, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Replaced
from torchcompat.dating import timeline
from torchcompat.dating.declared import Claim, claims
from torchcompat.dating.span import Span
from torchcompat.errors import UsageError
from torchcompat.libraries import LIBRARIES
from torchcompat.settings.section import Entry, read_section
from torchcompat.source.project import find_root
from torchcompat.versions import NEWEST_TORCH, NUMBERS, at_least, release

_USER_ONLY = "trust-pickles"
# Old releases of other libraries stay in use, and the names of one record went one by one: allow about two years.
_LINGERING = 8


class Settings(NamedTuple):
    root: Path
    span: Span
    origin: str  # the start-up line
    shims: FrozenSet[str]  # the ids that are on, whatever is installed
    undecided: FrozenSet[str]  # the silent shims that are off only because the span has both sides of their change
    bounds: FrozenSet[str]  # the breaks that an older release cures, except those that the project is too young for
    unwanted: FrozenSet[str] = frozenset()  # the shims that were turned off by name

    @property
    def written_for(self) -> Optional[str]:
        """The likely release, or else the latest possible one. None if that may be today's."""
        return self.span.likely or self.span.newest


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

    named = section.get("written-for") if written_for is None else Entry(str(written_for), "--written-for")
    libraries = {record.library for record in BREAKS.values() if record.kind is Kind.SILENT or record.pins}
    declared = claims(start, root, sorted(libraries - {"torch"} if named else libraries.union(timeline.COMPANIONS)))
    pins = [claim for group in declared for claim in group if claim.library != "torch"]
    if named:
        version = _checked_version(named)
        span, origin = Span(version, version, version), f"written for torch {version} ({named.place})"
    else:
        from torchcompat.dating.weighing import Weighing  # a run that is told its version needs none of this

        weighing = Weighing(start, root, declared)
        span, origin = weighing.span, weighing.origin
        pins = [pin for pin in pins if not weighing.is_later_than_the_code(pin)]

    chosen, undecided = _choose(span, pins)
    shims = (((chosen | file_wanted) - file_unwanted) | wanted) - unwanted
    bounds = {record.id for record in BREAKS.values() if record.pins and _may_predate(record, span, pins)}
    off = unwanted | file_unwanted
    return Settings(root, span, origin, *map(frozenset, (shims, undecided - shims - off, bounds - off, off)))


def _choose(span: Span, pins: List[Claim]) -> Tuple[Set[str], Set[str]]:
    """The shims that are on, and the silent ones that the evidence leaves open."""
    on = {record.id for record in BREAKS.values() if record.kind is Kind.LOUD and not _has_met(span, record)}
    if release(span.oldest) >= release(NEWEST_TORCH):
        return on, set()
    possible = []
    for record in BREAKS.values():
        if record.kind is Kind.SILENT:
            pinned = _pinned_to_the_old(record, pins)
            evidence = span._replace(likely=None) if record.needs_proof else span
            if evidence.lies_in(record.written_from, record.torch_since) if pinned is None else pinned:
                on.add(record.id)
            elif pinned is None and span.overlaps(record.written_from, record.torch_since):
                possible.append(record)
    on.update([record.id for record in possible if on.intersection(record.guards)])
    return on, set() if span.likely else {record.id for record in possible} - on


def _has_met(span: Span, record: Break) -> bool:
    """Whether the project was written after this error came in, and so has nothing that the shim should cure."""
    last = LIBRARIES[record.library].torch_by(record.until or record.since)
    if last is None or record.since == "0":
        return False
    names_gone = any(isinstance(rule, (Missing, MissingModule, Replaced)) for rule in record.rules)
    if record.library != "torch" or (names_gone and not record.until):
        is_current = record.library == "torch" and release(span.oldest) >= release(NEWEST_TORCH)
        return is_current or timeline.gap(last, span.oldest) >= _LINGERING
    return release(span.oldest) >= release(last)


def _may_predate(record: Break, span: Span, pins: List[Claim]) -> bool:
    """A change without a date in its library's row shows in the code, whatever the project's age."""
    if record.since not in LIBRARIES[record.library].torch_of:
        return True
    pinned = _pinned_to_the_old(record, pins)
    return release(span.oldest) < release(record.torch_since) if pinned is None else pinned


def _pinned_to_the_old(record: Break, pins: List[Claim]) -> Optional[bool]:
    """Whether the project asks for a release of the record's library with the old behaviour. None if it doesn't say."""
    for pin in pins:
        if pin.library == record.library:
            is_before = release(pin.version) < release(record.since)
            if pin.relation == "==":
                began = release(LIBRARIES[pin.library].torch_at(pin.version)) >= release(record.written_from)
                return is_before and began
            if is_before == (pin.relation != ">="):
                return is_before
            if pin.relation == "<" and release(pin.version) == release(record.since):
                return True
    return None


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
