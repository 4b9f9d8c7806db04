"""Carrying out a plan, and mending what then cannot be imported."""

import hashlib
import os
import re
import sysconfig
from pathlib import Path
from typing import Callable, Dict, Iterator, List, Sequence, Set, Tuple

from torchcompat import distributions, old_libraries
from torchcompat.distributions import normalised
from torchcompat.extensions.scripts import import_folder
from torchcompat.folders import below, relative
from torchcompat.installing import archives, compiling, trial
from torchcompat.installing.index import Release
from torchcompat.installing.installer import Failure, Installer
from torchcompat.installing.planning import LOST, Old, Plan

_HELD = ("torch", "torchvision", "torchaudio")  # which are built for each other
_MOST_ROUNDS = 10
# Errors of an import that an earlier release of some plumbing cures.
_CURES = {
    "No module named 'pkg_resources'": "setuptools<82",
    "Descriptors cannot (not )?be created directly": "protobuf<3.21",
    "No module named 'google_drive_downloader'": "googledrivedownloader<1",
    "has no attribute 'PyExtensionType'": "pyarrow<21",
}


class Application:
    def __init__(self, plan: Plan, installer: Installer, tell: Callable[[str], None]) -> None:
        self._plan, self._installer, self._tell = plan, installer, tell
        self._held = [f"{name}=={plan.installed[name].version}" for name in _HELD if name in plan.installed]
        self._done: Set[str] = set()  # the requirements and releases that have been tried
        self._replaced: Dict[str, int] = {}  # how often
        self._first: Dict[str, Tuple[Release, str]] = {}  # the release that was planned, and its error
        self._partial: List[str] = []  # the inner modules that the last trial could not import
        self.failures: Dict[str, str] = {}  # by distribution
        self.losses: List[str] = []  # that the plan did not foresee
        self.linked: List[Path] = []
        self._built: Dict[str, str] = {}  # the extensions, by file

    def run(self, scripts: Sequence[Path]) -> None:
        """`scripts` are those that may be run to build extensions."""
        for _ in range(_MOST_ROUNDS):
            self._install()
            errors = self._try_imports()
            if not [name for name, error in errors.items() if self._mend(name, error)]:
                break
        for name, error in errors.items():
            if name in self._first:  # no other release did better
                release, error = self._first.pop(name)
                self._plan.replace(release, "")
                self._install()
            self.failures.setdefault(name, f"it cannot be imported: {error}")
        for name, (release, error) in self._first.items():
            instead = old_libraries.installed()[name].version
            self.losses.append(f"{release} cannot be imported ({error}), so {instead} takes its place")
        self.losses += self._partial
        for script in scripts:
            self._build(script)
        self._link_own_packages()

    def changes(self) -> Iterator[str]:
        before, now = self._plan.installed, old_libraries.installed()
        for name in sorted({*before, *now}):
            old, new = (each[name].version if name in each else "" for each in (before, now))
            if old != new:
                yield f"{name} {new or 'removed'}" + f" (was {old})" * bool(old)
        yield from (f"{relative(file)} built" for file in self._built)
        yield from (f"{folder} on Python's path" for folder in self.linked)

    def _install(self) -> None:
        plan = self._plan
        self._install_todays({name: text for name, (text, _) in plan.todays.items() if text not in self._done})
        # These come last, so that no resolver replaces them.
        for name, old in plan.old.items():
            if not (plan.has(old.release) or name in self.failures):
                self._tell(f"installing {old.release}")
                self._attempt(name, self._install_old, old)

    def _install_todays(self, wanted: Dict[str, str]) -> None:
        self._done.update(wanted.values())
        if wanted:
            self._tell(f"installing {', '.join(wanted.values())}")
            try:
                self._installer.install(list(wanted.values()), self._held)
            except Failure:  # find out whose it is, and save the rest
                for name, text in wanted.items():
                    self._attempt(name, self._installer.install, [text], self._held)

    def _attempt(self, name: str, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except Failure as failure:
            self.failures[name] = str(failure)

    def _install_old(self, old: Old) -> None:
        release, installer = old.release, self._installer
        archive = self._plan.index.download(release)
        try:
            files = archives.unpacked(archive if archive.suffix == ".whl" else installer.build(archive))
        except Failure as failure:
            source = archives.unpacked(archive)
            files = archives.python_part(source, release)
            if not files:
                raise
            if any(name.endswith((".c", ".cpp", ".cu", ".pyx")) for name in files) and release.name not in LOST:
                self.losses.append(f"{release} comes without its compiled parts, since its build fails: {failure}")
        wheel = archives.pack(files, release, dict.fromkeys(old.needs), installer.work / "wheels")
        installer.install_wheel(wheel, release.name, str(release.version))

    def _try_imports(self) -> Dict[str, str]:
        """The first error of each distribution, or of the old library in which it arose."""
        plan, now = self._plan, old_libraries.installed()
        owners = {module: name for name, module in plan.modules() if name not in self.failures}
        # A module that is gone from these is the shims' matter, and `check` reports it.
        whole = {module for choice in plan.selection.wanted for module in choice.need.modules}
        modules = [module for module, name in owners.items() if name in plan.old or module in whole]
        self._tell("importing each library")
        homes = {str(path): name for name in plan.old if name in now for path in now[name].paths}
        found = trial.failures(modules, list(homes), plan.selection.settings.written_for, self._installer.work)
        errors: Dict[str, str] = {}
        self._partial = []
        for module, error in found.items():
            at_fault = (homes[home] for file in reversed(error.files) for home in homes if below(file, (home,)))
            name, package = next(at_fault, owners[module]), distributions.known_part(module.partition(":")[0])
            # A framework may load its parts only when they are named.
            is_broken = module.partition(":")[0] == package and (module == package or "import name" not in error.text)
            if is_broken or name != owners[module] or self._cure(name, error.text):
                errors.setdefault(name, error.text)
            elif package not in found:  # often for one script alone, and no reason to give up the release
                self._partial.append(f"{module.partition(':')[0]} cannot be imported as the code asks: {error.text}")
        return errors

    def _cure(self, name: str, error: str) -> str:
        """A requirement that has not been tried."""
        module = "".join(re.findall(r"No module named '([\w.]+)'", error)[:1])
        missing = distributions.BY_MODULE.get("google.protobuf" if module == "google" else module, "")
        cures = [cure for pattern, cure in _CURES.items() if re.search(pattern, error)]
        if missing and normalised(missing) not in (name, *self._plan.old):
            cures.append("opencv-python-headless" if missing == "opencv-python" else missing)
        return next((cure for cure in cures if cure not in self._done), "")

    def _mend(self, name: str, error: str) -> bool:
        """Add what is missing, or else take another release. Whether there was anything left to try."""
        plan, cure = self._plan, self._cure(name, error)
        if cure:
            key = normalised(cure.partition("<")[0])
            plan.todays[key] = cure, ""
            self._held += [cure] * ("<" in cure)
            return True
        old, attempts = plan.old.get(name), self._replaced.get(name, 0)
        self._replaced[name] = attempts + 1
        try:
            if old:  # the next one, which may be a repair; and without a pin, one of a later year
                later = plan.later_than(old.release)
                later = [each for each in later if not attempts or each.day[:4] > old.release.day[:4]]
                release = later[0] if later and attempts < (1 if plan.is_pinned(name) else 2) else None
            else:
                is_free = not attempts and name not in _HELD and name not in plan.installed
                release = plan.of_its_time(name) if is_free else None
            if release and release.file:
                plan.replace(release, "")
            elif not plan.give_up(name):
                return False
        except Failure as failure:
            self.failures[name] = str(failure)
            return False
        if old:
            self._first.setdefault(name, (old.release, error))
        elif not attempts:
            self.losses.append(f"today's {name} cannot be imported ({error}), so an earlier release takes its place")
        return True

    def _build(self, script: Path) -> None:
        selection, shown = self._plan.selection, relative(script)
        self._tell(f"running {shown}")
        outcomes = compiling.build(script, selection.survey.root, selection.settings.written_for, self._tell)
        self.losses += [] if outcomes else [f"{shown} has no extension to build on this machine"]
        for name, file, cause in outcomes:
            if file:
                self._built[file] = name
            else:
                self.failures[f"{name} ({shown})" if name else shown] = cause

    def _link_own_packages(self) -> None:
        """As `pip install -e` does. The folders of extensions have a file each, which a later `--no-build` leaves."""
        survey = self._plan.selection.survey
        if survey.own_packages:
            self._link(survey.root, sorted(set(survey.own_packages.values())))
        for folder in sorted({import_folder(name, file) for file, name in self._built.items()} - set(self.linked)):
            self._link(folder / "extensions", [folder])

    def _link(self, key: Path, folders: List[Path]) -> None:
        digest = hashlib.sha256(os.fsencode(key)).hexdigest()[:8]
        file = Path(sysconfig.get_paths()["purelib"], f"torchcompat-project-{digest}.pth")
        # A line of code, since a plain line could not hold every name of a folder.
        lines = (f"import sys; sys.path.append({str(folder)!a})\n" for folder in folders)
        try:
            file.write_text("".join(lines))
            self.linked += folders
        except OSError as error:
            self.failures[", ".join(map(relative, folders))] = f"cannot write {file}: {error.strerror}"
