"""Which torch a project was written for, and so which shims are on."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Dict, FrozenSet, Iterable, List, NamedTuple, Optional, Set, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Replaced
from torchcompat.dating import timeline
from torchcompat.dating.declared import Claim, claims
from torchcompat.dating.span import Span
from torchcompat.distributions import normalised
from torchcompat.errors import UsageError, ported_message
from torchcompat.libraries import LIBRARIES
from torchcompat.settings.section import Option, read_section
from torchcompat.source.project import find_named_root, find_root
from torchcompat.versions import NEWEST_TORCH, NUMBERS, at_least, release

if TYPE_CHECKING:
    from torchcompat.dating.history import History
    from torchcompat.dating.ports import Use

_MOST_LATE_LINES = 5000  # they reach child processes in an environment variable
# Old releases of other libraries stay in use, and the names of one record went one by one: allow about two years.
_GRACE_RELEASES = 8


class Settings(NamedTuple):
    root: Path
    span: Span
    origin: str  # the start-up line
    shims: FrozenSet[str]  # the ids that are on, whatever is installed
    undecided: FrozenSet[str]  # the silent shims that are off only because the span has both sides of their change
    bounds: FrozenSet[str]  # the breaks that an older release cures, except those that the project is too young for
    unwanted: FrozenSet[str]  # the shims that were turned off by name
    # By file and shim, the lines that were committed long after this version. A run stops if the shim acts there.
    late_lines: Dict[str, Dict[str, List[int]]]
    is_by_file_times: bool = False  # which an edit changes
    roots: Tuple[Path, ...] = ()  # more folders and packages that are shimmed
    current: FrozenSet[str] = frozenset()  # the libraries that keep today's behaviour, however old they are

    @property
    def written_for(self) -> Optional[str]:
        """The likely release, or else the latest possible one. None if that may be today's."""
        return self.span.likely or self.span.newest


def resolve(
    start: Path,
    written_for: Optional[str] = None,
    with_ids: Iterable[str] = (),
    without_ids: Iterable[str] = (),
    allow_ports: bool = False,
) -> Settings:
    """The settings for the script or folder `start`. The arguments outrank the project's own files.

    Raises UsageError if the project may have been ported since it named its version, unless `allow_ports`.
    """
    root = find_root(start)
    wanted, unwanted = _switches(Option(" ".join(with_ids), "--with"), Option(" ".join(without_ids), "--without"))
    section = read_section(start, root)
    absent = Option("", "")
    file_wanted, file_unwanted = _switches(section.get("with", absent), section.get("without", absent))
    for name in file_wanted - wanted - unwanted:
        if BREAKS[name].runs_code:
            raise UsageError(f"{section['with'].place}: a project cannot trust its own pickles; only --{name} can")

    named = section.get("written-for") if written_for is None else Option(str(written_for), "--written-for")
    libraries = {record.library for record in BREAKS.values() if record.kind is Kind.SILENT or record.pins}
    declared = claims(start, root, sorted(libraries - {"torch"} if named else libraries.union(timeline.COMPANIONS)))
    on, off = (file_wanted - unwanted) | wanted, (file_unwanted - wanted) | unwanted
    if not named:
        found, late = _dated(start, root, declared, on, off)
        return _with_roots(found if allow_ports else _with_late_lines(found, late), section)
    version = _checked_version(named)
    origin = f"written for torch {version} ({named.place})"
    every = [claim for group in declared for claim in group]
    return _with_roots(_settled(root, Span(version, version, version), origin, every, on, off), section)


def _with_roots(found: Settings, section: Dict[str, Option]) -> Settings:
    roots, current = (section.get(key, Option("", "")) for key in ("roots", "current"))
    home = found.root / roots.place.rpartition(":")[0]
    return found._replace(
        roots=tuple(find_named_root(name, home.parent, f"{roots.place}:") for name in _words(roots)),
        current=frozenset(map(normalised, _words(current))),
    )


def _words(entry: Option) -> List[str]:
    return entry.value.replace(",", " ").split()


def _settled(root: Path, span: Span, origin: str, declared: List[Claim], on: Set[str], off: Set[str]) -> Settings:
    pins = [claim for claim in declared if claim.library != "torch"]
    chosen, undecided = _choose(span, pins)
    shims = frozenset((chosen | on) - off)
    bounds = frozenset(record.id for record in BREAKS.values() if record.pins and _may_predate(record, span, pins))
    return Settings(root, span, origin, shims, frozenset(undecided - shims - off), bounds - off, frozenset(off), {})


def _dated(
    start: Path, root: Path, declared: List[List[Claim]], on: Set[str], off: Set[str]
) -> Tuple[Settings, List["Use"]]:
    """The settings by the project's own evidence, and the late lines that their shims may change."""
    from torchcompat.dating.history import History  # a run that is told its version needs none of these
    from torchcompat.dating.weighing import Weighing
    from torchcompat.source.code import Code

    every = [claim for group in declared for claim in group]
    nearest = next((claim for claim in every if claim.library == "torch"), None)
    # Of a repository with several projects, the one that names its own version is dated by itself.
    code = Code(start, nearest.home if nearest else root, root)
    history = History(code, nearest.version if nearest and nearest.relation == "==" else None)
    for is_ported in (False, True):  # if there was a port, its commits date the project too
        weighing = Weighing(history, declared, is_ported)
        pins = [claim for claim in every if not weighing.is_later_than_the_code(claim)]
        found = _settled(root, weighing.span, weighing.origin, pins, on, off)
        silent = {name for name in found.shims - on if BREAKS[name].kind is Kind.SILENT}
        late = _late_uses(history, silent, history.late_after(found.written_for)) if found.written_for else []
        if not any(use.is_likely or (use.is_division and not weighing.is_by_age) for use in late):
            break
    if weighing.is_by_age:  # the rest of the code may have kept up with torch, as far as the evidence allows
        guessed = silent - _choose(Weighing(history, declared, is_ported=True).span, pins)[0]
        kept_up = {use.id for use in _late_uses(history, guessed, "") if use.is_likely or use.is_division}
        found = found._replace(shims=found.shims - kept_up, undecided=found.undecided | kept_up)
    return found._replace(is_by_file_times=bool(history.download)), [use for use in late if use.id in found.shims]


def _late_uses(history: "History", ids: Set[str], after: str) -> List["Use"]:
    changed = min((timeline.first_day(BREAKS[name].torch_since) for name in ids), default=timeline.NEVER)
    has_commits = history.commits and history.commit_on(max(after, changed)) != history.commits[-1]
    has_edits = history.edited and "" < after < time.strftime("%Y-%m-%d")
    if not (has_commits or has_edits):
        return []
    from torchcompat.dating import ports  # slow to import

    return [*ports.late_uses(history, ids, after), *(ports.uncommitted_ports(history, ids) if has_edits else ())]


def _with_late_lines(found: Settings, late: List["Use"]) -> Settings:
    """Stop now if the source shows that a shim would change a late line. Else leave it to the run to find out."""
    lines: Dict[str, Dict[str, List[int]]] = {}
    is_too_many = sum(len(use.lines) for use in late) > _MOST_LATE_LINES
    for use in late:
        if use.is_likely or is_too_many or (use.is_division and use.path.suffix == ".ipynb"):
            raise UsageError(ported_message(use.id, use.place, found.written_for))
        lines.setdefault(str(use.path), {}).setdefault(use.id, []).extend(use.lines)
    return found._replace(late_lines=lines)


def _choose(span: Span, pins: List[Claim]) -> Tuple[Set[str], Set[str]]:
    """The shims that are on, and the silent ones that the evidence leaves open."""
    on = {
        record.id for record in BREAKS.values() if record.kind is Kind.LOUD and not _written_after_break(span, record)
    }
    if release(span.oldest) >= release(NEWEST_TORCH):
        return on, set()
    possible = []
    from_likely = span._replace(oldest=span.likely or span.oldest)
    for record in BREAKS.values():
        if record.kind is Kind.SILENT:
            pinned = _pins_old_release(record, pins)
            evidence = span._replace(likely=None) if record.needs_proof else span
            if evidence.lies_in(record.written_from, record.torch_since) if pinned is None else pinned:
                on.add(record.id)
            elif pinned is None and from_likely.overlaps(record.written_from, record.torch_since):
                possible.append(record)
    on.update([record.id for record in possible if on.intersection(record.guards)])
    return on, set() if span.likely else {record.id for record in possible} - on


def _written_after_break(span: Span, record: Break) -> bool:
    """Whether the project was written after this error came in, and so has nothing that the shim should cure."""
    last = LIBRARIES[record.library].torch_by(record.until or record.since)
    if last is None or record.since == "0":
        return False
    names_gone = any(isinstance(rule, (Missing, MissingModule, Replaced)) for rule in record.rules)
    if record.library != "torch" or (names_gone and not record.until):
        is_current = record.library == "torch" and release(span.oldest) >= release(NEWEST_TORCH)
        return is_current or timeline.gap(last, span.oldest) >= _GRACE_RELEASES
    return release(span.oldest) >= release(last)


def _may_predate(record: Break, span: Span, pins: List[Claim]) -> bool:
    """A change without a date in its library's row shows in the code, whatever the project's age."""
    if record.since not in LIBRARIES[record.library].torch_of:
        return True
    pinned = _pins_old_release(record, pins)
    return release(span.oldest) < release(record.torch_since) if pinned is None else pinned


def _pins_old_release(record: Break, pins: List[Claim]) -> Optional[bool]:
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


def _checked_version(entry: Option) -> str:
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


def _switches(on: Option, off: Option) -> Tuple[Set[str], Set[str]]:
    wanted, unwanted = _checked_ids(on), _checked_ids(off)
    for name in sorted(wanted):
        if name in unwanted:
            raise UsageError(f"{name} is turned on by {on.place} and off by {off.place}")
        if BREAKS[name].kind is Kind.EXPLAINED:
            raise UsageError(f"{on.place}: {name} cannot be emulated; see `torchcompat explain {name}`")
    return wanted, unwanted


def _checked_ids(entry: Option) -> Set[str]:
    names = _words(entry)
    for name in names:
        if name not in BREAKS:
            from difflib import get_close_matches

            hint = "".join(f"; did you mean {close}?" for close in get_close_matches(name, BREAKS, 1))
            raise UsageError(f"{entry.place}: there is no shim {name!r}{hint}")
    return set(names)
