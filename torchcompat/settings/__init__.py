"""Which torch a project was written for, and so which shims are on."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Dict, FrozenSet, Iterable, List, NamedTuple, Optional, Set, Tuple

from torchcompat.catalog import BREAKS, PYTHON2
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Replaced
from torchcompat.dating import python2, timeline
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
_LAST_ON_PYTHON2 = "1.5.1"
_PYTHON2_SHIMS = frozenset(name for name in PYTHON2 if BREAKS[name].kind is not Kind.EXPLAINED)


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
    named: FrozenSet[str]  # the changes since its time that no shim undoes, and that a run names when it meets them
    is_by_file_times: bool = False  # which an edit changes
    raised: FrozenSet[str] = frozenset()  # the libraries whose pin is later than the code, and was set aside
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
    every = [claim for group in declared for claim in group]
    if not named:
        found, late = _dated(start, root, declared, on, off)
        found = found if allow_ports else _with_late_lines(found, late)
    else:
        version = _checked_version(named)
        origin = f"written for torch {version} ({named.place})"
        found = _settled(root, Span(version, version, version), origin, every, on, off)
    return _with_roots(_with_python(found, start, section.get("python"), every), section)


def _with_python(found: Settings, start: Path, named: Optional[Option], declared: List[Claim]) -> Settings:
    """With the shims for Python 2, if the project is for that alone."""
    if named and named.value not in ("2", "2.7", "3"):
        raise UsageError(f"{named.place}: python is 2 or 3, not {named.value!r}")
    if _PYTHON2_SHIMS - found.unwanted <= found.shims:
        return found._replace(origin=found.origin + "; for Python 2, as asked" * bool(found.shims & PYTHON2))
    if named:
        verdict = python2.Verdict(True, f"; for Python 2 ({named.place})") if named.value != "3" else python2.Verdict()
    elif release(found.span.oldest) > release(_LAST_ON_PYTHON2):
        return found
    else:
        is_late = release(found.span.likely or "0") > release(_LAST_ON_PYTHON2)
        verdict = python2.weigh(start, found.root, declared, is_late)
    shims = found.shims | (_PYTHON2_SHIMS - found.unwanted) if verdict.is_python2 else found.shims
    return found._replace(shims=shims, origin=found.origin + verdict.remark)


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
    pins = [claim for claim in declared if not _follows_from_torch(claim, span)]
    chosen, undecided = _choose(span, pins)
    shims = frozenset((chosen | on) - off)
    bounds = frozenset(record.id for record in BREAKS.values() if record.pins and _may_predate(record, span, pins))
    named = frozenset(record.id for record in BREAKS.values() if record.is_only_named and _predates(record, span, pins))
    open_ids = frozenset(undecided - shims - off)
    return Settings(root, span, origin, shims, open_ids, bounds - off, frozenset(off), {}, named - off)


def _follows_from_torch(claim: Claim, span: Span) -> bool:
    """Once torch is known, so is a compiled torchvision. A pin on another is as stale as the torch beside it."""
    is_tied = claim.library == "torchvision" and span.likely and timeline.torch_of_torchvision(claim.version)
    return claim.library == "torch" or bool(is_tied)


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
    raised = frozenset(normalised(claim.library) for claim in every if claim.relation == "==" and claim not in pins)
    found = found._replace(is_by_file_times=bool(history.download), raised=raised)
    return found, [use for use in late if use.id in found.shims]


def _late_uses(history: "History", ids: Set[str], after: str) -> List["Use"]:
    ids = {name for name in ids if not BREAKS[name].suits_ports}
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
    records = [record for record in BREAKS.values() if record.id not in PYTHON2]
    on = {record.id for record in records if record.kind is Kind.LOUD and not _written_after_break(span, record)}
    if release(span.oldest) >= release(NEWEST_TORCH):
        return on, set()
    possible = []
    from_likely = span._replace(oldest=span.likely or span.oldest)
    for record in records:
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


def _predates(record: Break, span: Span, pins: List[Claim]) -> bool:
    pinned = _pins_old_release(record, pins)
    return span.lies_in(record.written_from, record.torch_since) if pinned is None else pinned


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
    names = [name for word in _words(entry) for name in (_PYTHON2_SHIMS if word == "python2" else [word])]
    for name in names:
        if name not in BREAKS:
            from difflib import get_close_matches

            hint = "".join(f"; did you mean {close}?" for close in get_close_matches(name, BREAKS, 1))
            raise UsageError(f"{entry.place}: there is no shim {name!r}{hint}")
    return set(names)
