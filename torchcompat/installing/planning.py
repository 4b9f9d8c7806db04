"""Choosing the releases. This reads the index, and neither runs nor changes anything."""

import re
from pathlib import Path
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from torchcompat import distributions, old_libraries
from torchcompat.distributions import normalised
from torchcompat.installing import archives
from torchcompat.installing.index import Index, Release
from torchcompat.installing.period import Period
from torchcompat.libraries import LIBRARIES
from torchcompat.requirements.selection import Choice, Selection

_CEILINGS = {
    "torchtext": "<0.7",  # later releases are compiled against one torch
    "yapf": "<0.40.2",  # mmcv passes an argument that went then
}
LOST = {
    "tokenizers": "The fast tokenizers of its time are lost, and the later ones may split rare text otherwise",
    "mmcv": "its compiled operators, such as deformable convolutions, cannot be called",
}
_PKG_RESOURCES = rb"(?m)^\s*(from|import) pkg_resources"
_ANY = SpecifierSet()


class Old(NamedTuple):
    release: Release
    reason: str
    needs: List[str]  # the names of the distributions that it asks for


class Plan:
    def __init__(self, start: Path, written_for: Optional[str], index: Index) -> None:
        self.index, self.selection = index, Selection(start, written_for)
        self.installed = old_libraries.installed()
        self.todays: Dict[str, Tuple[str, str]] = {}  # by name: the requirement, and the reason
        self.old: Dict[str, Old] = {}
        self.losses: List[str] = []
        self._needs = {normalised(need.distribution): need for need in self.selection.survey.needs}
        self._period = Period(self.selection.survey.code, self.selection.settings.written_for)
        self._substitutes: List[Optional[Release]] = []  # much later releases, which fit today's libraries
        self._waiting: List[Tuple[Requirement, Release]] = []
        for choice in self.selection.wanted:
            if choice.is_dated:
                self._add_dated(choice)
            else:
                self._add_todays(choice.name + choice.extras, choice.versions, choice.note)
        self._add_dependencies()

    def has(self, release: Release) -> bool:
        """Whether it is installed, and known to be old."""
        found = old_libraries.installed().get(release.name)
        is_same = found and found.version == str(release.version)
        return bool(found and is_same and (found.metadata / old_libraries.RELEASED).exists())

    def is_pinned(self, name: str) -> bool:
        return name in self._needs and bool(self._needs[name].pin)

    def replace(self, release: Release, reason: str) -> None:
        self._take(release, reason)
        self._add_dependencies()

    def give_up(self, name: str) -> bool:
        """Take today's release in place of a substitute, which need not fit today's libraries after all."""
        later = self.later_than(self.old[name].release) if name in self.old else []
        if not (later and any(each and each.name == name for each in self._substitutes)):
            return False
        del self.old[name]
        self._add_todays(name, f"=={later[-1].version}", "")
        return True

    def of_its_time(self, name: str, allowed: SpecifierSet = _ANY, at_least: str = "") -> Optional[Release]:
        """The last release by the project's day, or else the first. It may have no file for this Python."""
        releases = [each for each in self._releases(name) if allowed.contains(each.version, prereleases=True)]
        releases = [each for each in releases if not each.version.is_prerelease] or releases
        is_pinned = any(each.operator == "==" for each in allowed)
        releases = [each for each in releases if is_pinned or not (each.file or {}).get("yanked")]
        day = max(at_least, self._period.day_of(self._needs[name].modules if name in self._needs else ()))
        return next((each for each in reversed(releases) if each.day <= day), releases[0] if releases else None)

    def later_than(self, release: Release) -> List[Release]:
        """Those that can be installed here, the oldest first."""
        later = (each for each in self._releases(release.name) if each.version > release.version)
        return [each for each in later if each.file and not (each.version.is_prerelease or each.file.get("yanked"))]

    def _releases(self, name: str) -> List[Release]:
        ceiling = SpecifierSet(_CEILINGS.get(name, ""), prereleases=True)
        return [each for each in self.index.releases(name) if each.version in ceiling]

    def _add_dated(self, choice: Choice) -> None:
        name, need = normalised(choice.name), choice.need
        asked = need.requirement.specifier if need.requirement else _ANY
        bound = SpecifierSet(choice.versions if choice.is_bounded else "")
        release, reason = self.of_its_time(name, asked if need.pin else asked & bound), "of the project's time"
        if release and need.pin and need.entry:
            reason = f"pinned at {need.entry.place}"
            if self._period.is_long_past(release.day):
                release, reason = None, f"of the project's time; the pin on {need.pin} was raised later"
        elif need.pin:
            self.losses.append(f"{name} {need.pin} cannot be had here, so results may differ")
        release = release or self.of_its_time(name, bound)
        if release and not release.day and not need.pin:
            self.losses.append(f"the index gives no dates, so {name} may be later than the project's; pin it")
        if not (
            release and self._take_nearest(release, reason, tuple(need.requirement.extras) if need.requirement else ())
        ):
            self._add_todays(choice.name + choice.extras, choice.versions, choice.note)

    def _take_nearest(self, wanted: Release, reason: str, extras: Tuple[str, ...] = ()) -> bool:
        release = wanted if wanted.file else next(iter(self.later_than(wanted)), None)
        if release != wanted:
            instead = f"{release.version} is the first that has" if release else "nor has a later one"
            lost = LOST.get(wanted.name, "Results may differ")
            self.losses.append(f"{wanted} has no build for this Python; {instead}. {lost}")
            reason = f"nearest to {wanted.version}"
            self._substitutes.append(release)
        if release:
            self._take(release, reason, extras)
        return bool(release)

    def _take(self, release: Release, reason: str, extras: Tuple[str, ...] = ()) -> None:
        files = archives.unpacked(self.index.download(release))
        asked = archives.requirements(files, extras)
        # Every environment had it, so few ask for it, and some import it only when they are called.
        if any(re.search(_PKG_RESOURCES, files[name]) for name in files if re.search(r"/.*\.py$", name)):
            self._add_todays("setuptools", "<82", f"for {release.name}, which imports pkg_resources")
        self.old[release.name] = Old(release, reason, [])
        self.todays.pop(release.name, None)
        if release.name == "mmcv":  # only mmcv-full has them, which is built against one torch
            self.losses.append(f"{release}: {LOST['mmcv']}")
        self._waiting += [(requirement, release) for requirement in asked]

    def _add_dependencies(self) -> None:
        while self._waiting:
            asked, by = self._waiting.pop(0)
            name = normalised(distributions.by_declared_name(asked.name) or asked.name)
            if name.replace("-", "_") in distributions.UNAVAILABLE or name in distributions.NEVER_INSTALLED:
                continue
            need = self._needs.get(name)
            is_dated = name in distributions.DATED or (distributions.is_dated(name) and need and need.pin)
            name = self._variant(name)
            self.old[by.name].needs.append(name)
            if name in self.old:
                continue
            if is_dated and by not in self._substitutes:
                allowed = SpecifierSet(f"=={need.pin}") if need and need.pin else asked.specifier
                release = self.of_its_time(name, allowed, by.day)
                if release and self._take_nearest(release, f"for {by.name}"):
                    continue
            if name not in self.todays:
                self._add_todays(name, _CEILINGS.get(name, ""), f"for {by.name}")

    def _variant(self, name: str) -> str:
        """The one of several distributions of a module that is installed or planned."""
        variants = LIBRARIES[name].variants if name in LIBRARIES else ()
        present = (each for each in (name, *variants) if each in self.installed or each in self.todays)
        return next(present, variants[0] if variants else name)

    def _add_todays(self, name: str, versions: str, reason: str) -> None:
        known = normalised(distributions.by_declared_name(name) or name)
        if self._variant(known) in self.installed and known in LIBRARIES:
            name = self._variant(known)
        key = normalised(Requirement(name).name)
        found = self.installed.get(key)
        if not (found and "[" not in name and SpecifierSet(versions).contains(found.version, prereleases=True)):
            self.todays[key] = name + versions, reason

    def modules(self) -> Iterator[Tuple[str, str]]:
        """The distributions that the project imports, each with a module to try."""
        for choice in self.selection.wanted:
            if not choice.need.optional:
                modules = dict.fromkeys([*choice.need.modules, *choice.need.sure])
                yield from ((normalised(choice.name), module) for module in modules)
