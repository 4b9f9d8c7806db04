"""From what a project declares to the torch that it was written for."""

from pathlib import Path
from typing import List, Optional, Sequence, Set, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind
from torchcompat.dating import timeline
from torchcompat.dating.declared import Claim, place_of
from torchcompat.source.project import python_files
from torchcompat.versions import release

_MUCH_LATER = 3  # feature releases, which is about a year
_UNKNOWN = "can't tell which torch this was written for"


def is_emulated(record: Break, version: Optional[str], declared: List[List[Claim]]) -> bool:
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


def weigh(declared: List[List[Claim]], root: Path) -> Tuple[Optional[str], str]:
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
            lesser = (claim for claim in lesser if _folder(claim) == _folder(first))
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
        if record.kind is Kind.SILENT and is_emulated(record, one.version, []) != is_emulated(record, other.version, [])
    }


def _says(claim: Claim) -> str:
    return f"{claim.place} says {'' if claim.relation == '==' else claim.relation + ' '}{claim.version}"


def _folder(claim: Claim) -> str:
    return claim.place.rpartition("/")[0]
