"""Which torch a project was written for, and so which shims are on."""

import re
from pathlib import Path
from typing import Dict, FrozenSet, Iterable, List, NamedTuple, Optional, Sequence, Set, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind
from torchcompat.errors import UsageError
from torchcompat.source import timeline
from torchcompat.source.declared import Claim, claims, folders_up, place_of, read_lines
from torchcompat.source.project import find_root, python_files
from torchcompat.versions import NEWEST_TORCH, at_least, release

_KEYS = ("written-for", "with", "without")
_USER_ONLY = "trust-pickles"
_MUCH_LATER = 3  # feature releases, which is about a year
_UNKNOWN = "can't tell which torch this was written for"


class Settings(NamedTuple):
    root: Path
    written_for: Optional[str]  # None if nothing says, or if the evidence disagrees on a behaviour that matters
    origin: str  # the start-up line
    shims: FrozenSet[str]  # the ids that are on, whatever is installed


class _Entry(NamedTuple):
    value: str
    place: str


def resolve(
    start: Path, written_for: Optional[str] = None, with_ids: Iterable[str] = (), without_ids: Iterable[str] = ()
) -> Settings:
    """The settings for the script or folder `start`. The arguments outrank the project's own files."""
    root = find_root(start)
    wanted, unwanted = _switches(_Entry(" ".join(with_ids), "--with"), _Entry(" ".join(without_ids), "--without"))
    section = _read_section(start, root)
    absent = _Entry("", "")
    file_wanted, file_unwanted = _switches(section.get("with", absent), section.get("without", absent))
    if _USER_ONLY in file_wanted - wanted - unwanted:
        raise UsageError(f"{section['with'].place}: a project cannot trust its own pickles; only --{_USER_ONLY} can")

    silent = [record for record in BREAKS.values() if record.kind is Kind.SILENT]
    named = section.get("written-for") if written_for is None else _Entry(str(written_for), "--written-for")
    libraries = {record.library for record in silent}
    declared = claims(start, root, sorted(libraries - {"torch"} if named else libraries.union(timeline.COMPANIONS)))
    version: Optional[str]
    if named:
        version = _checked_version(named)
        origin = f"written for torch {version} ({named.place})"
    else:
        version, origin = _weigh(declared, root)

    shims = {record.id for record in BREAKS.values() if record.kind is Kind.LOUD}
    if version is None or release(version) < release(NEWEST_TORCH):
        shims.update(record.id for record in silent if _is_emulated(record, version, declared))
    return Settings(root, version, origin, frozenset((((shims | file_wanted) - file_unwanted) | wanted) - unwanted))


def _is_emulated(record: Break, version: Optional[str], declared: List[List[Claim]]) -> bool:
    if record.library != "torch":
        for group in _about(record.library, declared):
            for pin in group:
                is_before = release(pin.version) < release(record.since)
                if pin.relation == "==" or is_before == (pin.relation != ">="):
                    return is_before
                if pin.relation == "<" and release(pin.version) == release(record.since):
                    return True
    since = record.torch_since
    return version is not None and release(record.written_from) <= release(version) < release(since)


def _about(library: str, declared: List[List[Claim]]) -> List[List[Claim]]:
    groups = ([claim for claim in group if claim.library == library] for group in declared)
    return [group for group in groups if group]


def _weigh(declared: List[List[Claim]], root: Path) -> Tuple[Optional[str], str]:
    """The version that the claims point to, and the start-up line."""
    groups = _about("torch", declared)
    bound: Optional[Claim] = None
    for rank, group in enumerate(groups):
        # A lower bound gives way to a version that is named outright, unless it rules that version out.
        named = [claim for claim in group if claim.relation == "=="]
        named = [claim for claim in named if not bound or release(claim.version)[:2] >= release(bound.version)[:2]]
        lower = [claim for claim in group if claim.relation == ">="]
        if named:
            # "0.4" beside "0.4.1" is the same claim, made loosely.
            named = [
                claim for claim in named if not any(other.version.startswith(f"{claim.version}.") for other in named)
            ]
            first = named[0]
            equals = named + [claim for claim in lower if release(claim.version) > release(first.version)]
            conflict = _conflict(first, equals, root)
            if conflict:
                return None, f"{_UNKNOWN}: {conflict}"
            lesser = (claim for later in groups[rank + 1 :] for claim in later if claim.relation == "==")
            others = (claim for claim in lesser if release(claim.version)[:2] != release(first.version)[:2])
            aside = next((f", though {_says(claim)}" for claim in others if _disputed(first, claim)), "")
            return first.version, f"written for torch {first.version} ({first.place}){aside}"
        bound = max([bound, *lower] if bound else lower, key=lambda claim: release(claim.version), default=None)
    if bound:
        return _from_lower_bound(bound, declared, root)
    if groups:
        cap = groups[0][0]
        below = cap.relation == "<" and release(cap.version)[2] == 0
        version = timeline.RELEASES[max(timeline.position(cap.version) - 1, 0)] if below else cap.version
        return version, f"written for torch {version} or earlier (an upper bound, {cap.place})"
    return None, f"{_UNKNOWN}: the project names no version"


def _from_lower_bound(bound: Claim, declared: List[List[Claim]], root: Path) -> Tuple[Optional[str], str]:
    version, reason = bound.version, ""
    for claim in (claim for group in declared for claim in group if claim.relation in ("==", ">=")):
        of_its_time = timeline.torch_of_its_time(claim.library, claim.version)
        if release(of_its_time) > release(version):
            version, reason = of_its_time, f"{claim.library} {claim.version} at {claim.place} is from the time of"
    sign = timeline.latest_sign(root, after=version)
    if sign:
        version, reason = sign.version, f"`{sign.spelling}` at {place_of(sign.path, sign.line, root)} needs"
    if not reason:
        return version, f"written for torch >= {version} (a lower bound, {bound.place})"
    later = f"{_says(bound)}, but {reason} {version}"
    if timeline.position(version) - timeline.position(bound.version) >= _MUCH_LATER:
        return None, f"{_UNKNOWN}: {later}"
    return version, f"written for torch >= {version} (a lower bound: {later})"


def _conflict(first: Claim, others: Sequence[Claim], root: Path) -> Optional[str]:
    """How a claim disagrees with `first` on a behaviour that the source uses."""
    disputes = [(other, _disputed(first, other)) for other in others]
    if any(ids for _, ids in disputes):
        from torchcompat.findings.exposure import exposure

        exposed = set(exposure(python_files([root])))
        for other, ids in disputes:
            if ids & exposed:
                return f"{_says(first)}, but {_says(other)}, and they differ on {', '.join(sorted(ids & exposed))}"
    return None


def _disputed(one: Claim, other: Claim) -> Set[str]:
    return {
        record.id
        for record in BREAKS.values()
        if record.kind is Kind.SILENT
        and _is_emulated(record, one.version, []) != _is_emulated(record, other.version, [])
    }


def _says(claim: Claim) -> str:
    return f"{claim.place} says {'' if claim.relation == '==' else claim.relation + ' '}{claim.version}"


def _checked_version(entry: _Entry) -> str:
    match = re.fullmatch(r"v?(\d+\.\d+(?:\.\d+)?)(?:\.?(?:post|dev|rc|a|b)\d+)?(?:\+[\w.]+)?", entry.value.strip())
    if match:
        version = match.group(1)
        is_future = release(version) > release(NEWEST_TORCH) and at_least("torch", version)
        if "{}.{}".format(*release(version)) in timeline.RELEASES or is_future:
            return version
    releases = f"0.1 to 0.4, 1.0 to 1.13 and 2.0 to {NEWEST_TORCH}"
    raise UsageError(f"{entry.place}: {entry.value!r} is not a torch release; they are {releases}")


def _switches(on: _Entry, off: _Entry) -> Tuple[Set[str], Set[str]]:
    wanted, unwanted = _checked_ids(on), _checked_ids(off)
    for name in sorted(wanted):
        if name in unwanted:
            raise UsageError(f"{name} is turned on by {on.place} and off by {off.place}")
        if BREAKS[name].kind is Kind.EXPLAINED:
            raise UsageError(f"{on.place}: {name} cannot be emulated; see `torchcompat explain {name}`")
    return wanted, unwanted


def _checked_ids(entry: _Entry) -> Set[str]:
    names = entry.value.replace(",", " ").split()
    for name in names:
        if name not in BREAKS:
            from difflib import get_close_matches

            hint = "".join(f"; did you mean {close}?" for close in get_close_matches(name, BREAKS, 1))
            raise UsageError(f"{entry.place}: there is no shim {name!r}{hint}")
    return set(names)


def _read_section(start: Path, root: Path) -> Dict[str, _Entry]:
    """The nearest `[torchcompat]` section. Read by hand, for line numbers and to be spared others' faults."""
    for path in (folder / name for folder in folders_up(start, root) for name in ("setup.cfg", "tox.ini")):
        entries: Dict[str, _Entry] = {}
        inside, key, depth = False, "", 0
        for number, line in enumerate(read_lines(path), 1):
            text = line.partition("#")[0].partition(";")[0].strip()
            indent = len(line) - len(line.lstrip())
            if text.startswith("["):
                inside, key = text.strip("[ ]").lower() == "torchcompat", ""
            elif inside and text and key and indent > depth:
                entries[key] = entries[key]._replace(value=f"{entries[key].value} {text}".strip())
            elif inside and text:
                place = place_of(path, number, root)
                name, equals, value = text.replace(":", "=", 1).partition("=")
                key, depth = name.strip().lower().replace("_", "-"), indent
                if key not in _KEYS or not equals:
                    raise UsageError(f"{place}: [torchcompat] takes written-for, with and without, not {text!r}")
                if key in entries:
                    raise UsageError(f"{place}: {key} is already set at {entries[key].place}")
                entries[key] = _Entry(value.strip().strip("\"'"), place)
        if entries:
            return entries
    return {}
