"""Combining the evidence into the releases that a project may be written for, with a line that explains them."""

from typing import List, NamedTuple, Optional, Sequence, Tuple

from torchcompat.dating import signs, timeline
from torchcompat.dating.declared import Claim
from torchcompat.dating.history import History
from torchcompat.dating.span import Span
from torchcompat.dating.timeline import gap, last_of
from torchcompat.libraries import LIBRARIES
from torchcompat.source.text import printable
from torchcompat.versions import NEWEST_TORCH, release

_NEAR_GAP = 2  # feature releases, which is under a year
_FAR_GAP = 8  # about two years
_FIRST_TORCH = "0.1"
_LAST_OLD_TORCH = "1.5"  # the last that truncated: in a span that ends by then, a wrong guess does little harm
_LAST_WITH_OLD_IDIOMS = "1.2"  # the latest guess that an idiom of torch 0.3 can back
_UNKNOWN = "can't tell which torch this was written for"


class _Limit(NamedTuple):
    version: str
    reason: str


class Weighing:
    """`span` is the answer, and `origin` the start-up line."""

    def __init__(self, history: History, declared: List[List[Claim]], is_ported: bool = False) -> None:
        """Unless the project `is_ported`, what was committed long after its code and its claims does not date it."""
        self._groups = list(map(_on_torch, declared))
        self._history, self._age, self._is_ported = history, history.age, is_ported
        self._others = [claim for group in declared for claim in group if claim.library in timeline.COMPANIONS]
        claimed = [claim.version for group in self._groups for claim in group if claim.relation in ("==", ">=")]
        late_after = timeline.NEVER if is_ported else max(map(history.late_after, [None, *claimed]))
        self._gained = signs.gained(history, late_after)
        self._lost = signs.lost(history.code)
        self._overruled: List[_Limit] = []  # what said that the code is older than it can be
        self._contrary = [f"git cannot show its history: {printable(history.refusal)}"] if history.refusal else []
        self._by_date = self._date(late_after)
        self._by_name = self._allowed([_lost(sign) for sign in self._lost if sign.is_proof])
        self.span, self.origin = self._weigh()
        self.is_by_age = False  # whether the likely release is the one under which most of the code was written
        if not self.span.likely:
            self._narrow_by_age()

    def is_later_than_the_code(self, claim: Claim) -> bool:
        """Whether the code is older than the release that the claim asks for, as when a bot raised the pin."""
        if claim.relation in ("<", "<="):
            return False
        version = LIBRARIES[claim.library].torch_at(claim.version)
        if claim.library == "torch" and any(gap(bound.version, version) > 0 for bound in self._by_name):
            return True
        newest = self._by_date and self._age and not self._age.is_edited and timeline.newest_on(self._age.last_day)
        return isinstance(newest, str) and gap(newest, version) > 1  # one release more, for nightlies

    def _release_by_age(self, span: Span) -> Optional[str]:
        """The release under which most of the code was written, if that can be relied on."""
        age = self._age
        if not (age and age.is_exact and self._by_date and span.newest) or self._is_ported:
            return None
        version = timeline.newest_on(age.median_day)
        # Else it is as likely an old project that was committed or copied late.
        return version if version and (gap(version, "2.0") > 0 or gap(span.oldest, version) <= _FAR_GAP) else None

    def _narrow_by_age(self) -> None:
        span, version = self.span, self._release_by_age(self.span)
        if version and self._age and span.newest:
            likely = max(span.oldest, version if release(version) <= last_of(span.newest) else span.newest, key=release)
            why = f"most of its code was written under {version}, by {self._age.median_day}"
            self.span, self.is_by_age = span._replace(likely=likely), True
            has_choice = gap(max(span.oldest, _FIRST_TORCH, key=release), span.newest) > 0
            allowed = self.origin.partition(" torch ")[2]
            rest = f"the evidence allows {allowed}" if has_choice else allowed.partition(": ")[2]
            self.origin = f"written for torch {likely}: {why}; {rest}"

    def _weigh(self) -> Tuple[Span, str]:
        lower: Optional[Claim] = None
        caps: List[_Limit] = []
        for rank, group in enumerate(self._groups):
            raised = list(filter(self.is_later_than_the_code, group))
            self._contrary += [f"{claim.says}, which is later than the code" for claim in raised]
            group = [claim for claim in group if claim not in raised]
            bounds = [claim for claim in (lower, *group) if claim and claim.relation == ">="]
            lower = max(bounds, key=lambda claim: release(claim.version), default=None)
            # A lower bound gives way to a version that is named outright, unless it rules that version out.
            named = [
                one for one in group if one.relation == "==" and not (lower and gap(one.version, lower.version) > 0)
            ]
            named = [claim for claim in named if self._allowed([_Limit(claim.version, claim.says)])]
            if named:
                return self._from_names(named, [claim for later in self._groups[rank + 1 :] for claim in later])
            caps += [_cap(claim) for claim in group if claim.relation in ("<", "<=")]
        caps = [cap for cap in caps if release(cap.version) < release(NEWEST_TORCH)]
        return self._from_bounds(lower, self._allowed(caps))

    def _from_names(self, named: List[Claim], lesser: List[Claim]) -> Tuple[Span, str]:
        # "0.4" beside "0.4.1" is the same claim, made loosely.
        named = [claim for claim in named if not any(other.version.startswith(f"{claim.version}.") for other in named)]
        first = min(named, key=lambda claim: release(claim.version))
        last = max(named, key=lambda claim: release(claim.version))
        # A name that a patch release brought tells which "0.4" is meant.
        needed = [sign.version for sign in self._gained if sign.is_proof]
        oldest = max([first.version, *needed], key=release)
        if gap(first.version, last.version):
            span = Span(oldest, last.version)
            return span, f"written for torch {span}: {'; '.join(dict.fromkeys([first.says, last.says]))}"
        span = Span(oldest, last.version if last_of(last.version) >= release(oldest) else oldest, oldest)
        rivals = [claim for claim in lesser if claim.relation == "==" and claim.home == first.home]
        contrary = [*self._contrary, *(claim.says for claim in rivals if gap(claim.version, first.version))]
        contrary += [bound.reason for bound in self._overruled]
        though = f", though {contrary[0]}" if contrary else ""
        return span, f'written for torch {span} ({first.place}): "{first.text}"{though}'

    def _from_bounds(self, lower: Optional[Claim], caps: List[_Limit]) -> Tuple[Span, str]:
        floors = [_Limit(lower.version, lower.says)] if lower else []
        stale = max(self._overruled, key=lambda bound: release(bound.version), default=None)
        declared = floors[0] if floors else stale  # a claim that the code has outgrown is still a lower bound
        floors += [_gained(sign) for sign in self._gained]
        deprecated = [_lost(sign) for sign in self._lost if not sign.is_proof]
        deprecated = [
            one for one in deprecated if all(release(floor.version) <= last_of(one.version) for floor in floors)
        ]
        ceilings = [*self._by_name, *self._by_date, *caps, *deprecated]
        ceiling = min(ceilings, key=lambda bound: last_of(bound.version), default=None)
        if ceiling and lower and release(lower.version) > last_of(ceiling.version):  # written for a nightly
            ceiling = ceiling._replace(version=lower.version)
        newest = ceiling.version if ceiling else None
        floors = [floor for floor in floors if not newest or release(floor.version) <= last_of(newest)]
        floor = max(floors, key=lambda bound: release(bound.version), default=None)
        span = Span(floor.version if floor else "0", newest)

        reasons = [bound.reason for bound in (stale, declared, floor, ceiling) if bound]
        if stale and gap(stale.version, span.oldest) > _NEAR_GAP:
            # Old code with one new line, or new code with one old claim: what lies between stays open.
            span = Span(stale.version, newest)
        elif self._release_by_age(span) and not self._history.download:
            pass  # which says more than a lower bound
        elif declared and self._is_lower_end_likely(declared.version, span):
            span = span._replace(likely=span.oldest)
        elif declared and release(span.oldest) <= last_of(_LAST_WITH_OLD_IDIOMS) and not self._has_later_pins(span):
            idiom = signs.old_idiom(self._history.code)
            if idiom and not (self._history.cloned_from() or self._history.refusal):  # a real history outranks it
                span = span._replace(likely=span.oldest)
                reasons.append(f"{idiom.text} is an idiom of that time")
        half_ported = [_lost(sign) for sign in self._lost if gap(sign.version, span.oldest) == 1 and not sign.is_proof]
        if half_ported and not declared:  # ported from one release to the next, but only in part
            span = span._replace(oldest=half_ported[0].version)
        older = stale if declared else next(iter(half_ported), None)
        if older and floor and release(older.version) < release(floor.version):
            mixes = "it mixes releases, as " * (release(span.oldest) < release(floor.version))
            rest = [reason for reason in reasons if reason not in (older.reason, floor.reason)]
            reasons = [f"{mixes}{older.reason} but {floor.reason}", *rest]
        if not span.likely and not newest:
            reasons.append("nothing shows that it is old" if declared else "the project names no version")
        why = "; ".join(dict.fromkeys([*reasons, *self._contrary]))
        is_known = span.likely or newest or release(span.oldest) > last_of(_LAST_OLD_TORCH)
        if span.likely and newest and release(newest) > release(span.likely):
            return span, f"written for torch {span}, the lower end of {span._replace(likely=None)}: {why}"
        return span, f"written for torch {span}: {why}" if is_known else f"{_UNKNOWN}: {why}"

    def _is_lower_end_likely(self, declared: str, span: Span) -> bool:
        """Whether the lower end of the span is a fair guess."""
        if span.newest is None or gap(declared, span.newest) <= _NEAR_GAP:
            return span.newest is not None
        # A project that began years after its lower bound has copied that from another.
        began = self._history.cloned_from()
        is_copied = began and gap(declared, timeline.newest_on(began) or declared) > _NEAR_GAP
        return gap(span.newest, _LAST_OLD_TORCH) >= 0 and not is_copied

    def _has_later_pins(self, span: Span) -> bool:
        """Bots raise such pins in old projects, so they can rule a guess out but are no proof of age."""
        pins = (claim for claim in self._others if claim.relation in ("==", ">="))
        return any(gap(span.oldest, LIBRARIES[pin.library].torch_at(pin.version)) > _NEAR_GAP for pin in pins)

    def _date(self, late_after: str) -> List[_Limit]:
        age = self._age
        day = max((day for day in age.days if day <= late_after), default="") if age else ""
        version = timeline.newest_on(day)
        if not age or not version:
            return []
        if age.newer_file:
            self._contrary.append(printable(age.newer_file))
            return []
        # Committed code that needs the very next release was written for its nightlies.
        early = [sign.version for sign in self._gained if sign.is_proof and gap(version, sign.version) <= 1]
        version = max([version, *early], key=release)
        source = age.source if day == age.days[-1] or not age.is_exact else "its code is from {} or before"
        edits = ", with small edits since" if age.is_edited or day != age.days[-1] else ""
        return self._allowed([_Limit(version, source.format(day) + edits)])

    def _allowed(self, ceilings: Sequence[_Limit]) -> List[_Limit]:
        """The upper bounds that no later feature in the code contradicts."""
        allowed = []
        for ceiling in ceilings:
            if any(gap(ceiling.version, sign.version) > (0 if sign.is_proof else _NEAR_GAP) for sign in self._gained):
                self._overruled.append(ceiling)
            else:
                allowed.append(ceiling)
        return allowed


def _on_torch(group: List[Claim]) -> List[Claim]:
    """The claims about torch. Unless one names a release, those about torchvision speak for the torch that it needs."""
    own = [claim for claim in group if claim.library == "torch"]
    if any(claim.relation == "==" for claim in own):
        return own
    pairs = ((claim, timeline.torch_of_torchvision(claim.version)) for claim in group if claim.library == "torchvision")
    return own + [claim._replace(library="torch", version=torch) for claim, torch in pairs if torch]


def _gained(sign: signs.Sign) -> _Limit:
    return _Limit(sign.version, f"{sign.text} {'needs' if sign.is_proof else 'points to'} {sign.version}")


def _lost(sign: signs.Sign) -> _Limit:
    return _Limit(sign.version, f"{sign.text} is from {sign.version} or earlier")


def _cap(claim: Claim) -> _Limit:
    return _Limit(timeline.before(claim.version) if claim.relation == "<" else claim.version, claim.says)
