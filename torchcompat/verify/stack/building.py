"""Building an old stack with uv, in a cache."""

import contextlib
import hashlib
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple

from packaging.utils import canonicalize_name

from torchcompat import distributions, scratch
from torchcompat.errors import UsageError
from torchcompat.folders import cache_folder
from torchcompat.verify.isolation import processes
from torchcompat.verify.stack import pythons
from torchcompat.verify.stack.contents import Wanted
from torchcompat.verify.stack.releases import Stack
from torchcompat.verify.stack.tools import OR_REFERENCE, Tools, find_uv

_NOT_THE_RELEASES_FAULT = re.compile(r"Failed to (fetch|download `)|Request failed|[Nn]etwork (was|conn)|No space")
_NO_UPLOAD_TIMES = re.compile(r"missing an upload date|has no publish time")
_YEARS_LATER = (1, 2)  # for a library whose release of the time can't be installed
_ANY_DAY = "2999-01-01"
_ESSENTIAL = ("numpy", "torch")
_MOST_UNDECLARED = 3  # libraries that one library imports without requiring them
_REMARKS = "remarks.txt"


class Built(NamedTuple):
    python: str
    remarks: Sequence[str] = ()  # on what is not as it was at the time


class _Attempt(NamedTuple):
    specifier: str
    day: Optional[str]  # the last on which the library was uploaded
    others_day: Optional[str]  # and what it needs
    may_build: bool


def build(stack: Stack, libraries: Sequence[Wanted], tell: Callable[[str], None]) -> Built:
    """An environment with these libraries, each in the release that is pinned or else of its time."""
    key = hashlib.sha256(repr((stack, sorted(libraries))).encode()).hexdigest()[:10]
    folder = _stacks() / f"torch{stack.torch}-{key}"
    if not os.path.exists(_python_in(folder)):  # it is a link, which dangles once that Python is uninstalled
        uv = find_uv()
        names = ", ".join(each.given or each.name + (each.pin or stack.exact(each.name)) for each in libraries)
        tell(f"building the old stack in {folder}, where it is kept for the next time")
        tell(f"these are downloaded, unless they are here: Python {stack.python}, {names}, and what those need")
        with _draft() as draft:
            remarks = _Builder(Tools(uv, draft, stack.python, tell), draft, stack, tell).build(libraries)
            (draft / "stack" / _REMARKS).write_text("".join(f"{each}\n" for each in remarks), "utf-8")
            _move(draft / "stack", folder, _python_in(folder))
    return Built(str(_python_in(folder)), (folder / _REMARKS).read_text("utf-8").splitlines())


def clear_leftovers() -> None:
    """Remove the stacks whose building was killed."""
    scratch.clear(str(_stacks()))


def _stacks() -> Path:
    return Path(cache_folder(), "stacks").absolute()


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


@contextlib.contextmanager
def _draft() -> Iterator[Path]:
    try:
        _stacks().mkdir(parents=True, exist_ok=True)
        folder = scratch.make("building", str(_stacks()))
    except OSError as error:
        raise UsageError(f"cannot write to {_stacks()}: {error.strerror}; set TORCHCOMPAT_CACHE") from None
    try:
        yield Path(folder)
    finally:
        with processes.uninterrupted():
            scratch.remove(folder)


def _move(draft: Path, folder: Path, python: Path) -> None:
    if not os.path.exists(python):  # else another verify was quicker
        scratch.remove(str(folder))
        os.rename(draft, folder)


class _Builder:
    def __init__(self, tools: Tools, draft: Path, stack: Stack, tell: Callable[[str], None]) -> None:
        self._tools, self._draft, self._stack, self._tell = tools, draft, stack, tell
        self._python = str(_python_in(draft / "stack"))
        self._accepted: Dict[str, str] = {}  # requirements, which each later one is resolved together with
        self._remarks: List[str] = []
        self._has_upload_times = True

    def build(self, libraries: Sequence[Wanted]) -> List[str]:
        """Returns what is not as it was at the time."""
        self._make_environment()
        known = self._stack.specifiers
        first = [Wanted("setuptools")]  # many old libraries import it without asking for it
        # numpy early, since the rest must fit it; and those without a known release last.
        order = sorted(libraries, key=lambda each: (each.name != "numpy", each.name != "torch", each.name not in known))
        for library in {each.name: each for each in (*first, *order)}.values():
            self._tell(f"  installing {library.given or library.name}")
            self._add(library)
        return self._remarks

    def _make_environment(self) -> None:
        version = self._stack.python
        folder = _stacks() / f"python{version}"
        python = folder / ("python.exe" if os.name == "nt" else "bin/python")
        make = ("venv", "--no-project", "--relocatable", "stack", "--python")
        if self._tools.uv(*make, str(python) if python.exists() else version):
            return
        cause = f"uv could neither find nor download it ({self._tools.error})"
        if find_spec("rattler"):
            self._tell(f"  installing Python {version} from conda-forge")
            if self._tools.call(
                sys.executable, "-I", pythons.__file__, version, str(self._draft / "python"), str(folder)
            ):
                _move(self._draft / "python", folder, python)
                if self._tools.uv(*make, str(python)):
                    return
            cause = f"it could be had neither from uv nor from conda-forge ({self._tools.error})"
        cure = "put it on PATH" if find_spec("rattler") else "`pip install py-rattler` to get it from conda-forge"
        raise UsageError(f"Python {version} is needed, and {cause}; {cure}, {OR_REFERENCE}")

    def _add(self, library: Wanted) -> None:
        name, tools = library.name, self._tools
        before, installable, error = self._installed(), None, ""
        for attempt in self._attempts(library):
            if self._install(library, attempt):
                if self._imports(library):
                    self._accept(library, attempt)
                    return
                installable, error = installable or attempt, error if installable else tools.error
                self._restore(before)
            error = error or tools.error
        if name in _ESSENTIAL or library.given:
            asked = library.given or name + self._stack.exact(name)
            raise UsageError(
                f"{asked} cannot be had for Python {self._stack.python} here ({error}); fix that, {OR_REFERENCE}"
            )
        if installable and self._install(library, installable):  # the project may not need the part that fails
            self._accept(library, installable)
            self._remark(f"{name} is installed, but importing it fails: {error}")
        elif not (library.modules and self._imports(library)):  # it may be a part that was split off another since
            self._remark(f"{name} is left out, since no release of it installs ({error}); name one with --also")

    def _attempts(self, library: Wanted) -> Iterator[_Attempt]:
        known, day = self._stack.specifiers.get(library.name, ""), self._day(0)
        specifiers = [known] if library.name == "torch" else [*filter(None, [library.pin]), known, ""]
        # A pinned release seldom bounds what it needs, so that must be of its time too.
        later = [(each, others) for each in map(self._day, _YEARS_LATER) for others in (day, each)]
        days: List[Tuple[Optional[str], Optional[str]]] = [(day, day), *later, (None, None)]
        may_build = not self._stack.needs_wheel(library.name)
        if library.given:
            specifiers, days = [""], [(_ANY_DAY, others) for _, others in days]
        for specifier in dict.fromkeys(specifiers):
            is_tested = specifier == known and "==" in known  # with all that it needs, whatever their dates
            for pair in dict.fromkeys([(None, None)] if is_tested else days):
                if self._has_upload_times or not pair[1]:
                    # A source archive of the time is truer than an older or a later wheel.
                    if pair[1] == day and (library.given or may_build):
                        yield _Attempt(specifier, *pair, True)
                    yield _Attempt(specifier, *pair, not pair[1] and may_build)

    def _day(self, years_later: int) -> Optional[str]:
        year, _, month = self._stack.month.partition("-")
        return f"{int(year) + years_later}-{month}-28" if year else None

    def _install(self, library: Wanted, attempt: _Attempt) -> bool:
        name, known = library.name, self._stack.specifiers
        held = {each: known[each] for each in known if each != name and each not in self._accepted}
        (self._draft / "pins.txt").write_text("".join(f"{each}{held[each]}\n" for each in held))
        # An extension imports only under a numpy that is no older than the one that it was compiled with.
        (self._draft / "build.txt").write_text(self._accepted.get("numpy", "").replace("==", "<="))
        options = ["--python", self._python, "-c", "pins.txt", "--build-constraints", "build.txt"]
        wheels = sorted(filter(self._stack.needs_wheel, {*known} - {name})) if attempt.may_build else [":all:"]
        options += [f"--only-binary={each}" for each in wheels]
        if attempt.others_day:  # which must not hold back the known and pinned releases
            days = {each: _ANY_DAY for each in {*held, *self._accepted} if "==" in held.get(each, "==")}
            days[name] = _ANY_DAY if "==" in attempt.specifier else attempt.day or _ANY_DAY
            options += ["--exclude-newer", attempt.others_day]
            options += [f"--exclude-newer-package={each}={days[each]}" for each in sorted(days)]
        asked = library.given or name + attempt.specifier
        if self._tools.uv("pip", "install", *options, "--", *self._accepted.values(), asked):
            return True
        if _NOT_THE_RELEASES_FAULT.search(self._tools.error):  # then no other will do, and none is left out for good
            raise UsageError(f"uv could not install {name} ({self._tools.error}); try again, {OR_REFERENCE}")
        if _NO_UPLOAD_TIMES.search(self._tools.said) and re.search(
            rf"`{re.escape(name)}` was filtered", self._tools.said
        ):
            self._has_upload_times = False
        return False

    def _imports(self, library: Wanted) -> bool:
        """Whether its modules can be imported, if need be with a known library that it forgot to require."""
        for _ in range(_MOST_UNDECLARED + 1):
            code = "import importlib, sys; [importlib.import_module(name) for name in sys.argv[1:]]"
            if not library.modules or self._tools.call(self._python, "-I", "-c", code, *library.modules):
                return True
            missing = re.search(r"No module named '([\w.]+)'", self._tools.error)
            name = canonicalize_name(
                distributions.BY_MODULE.get(distributions.known_part(missing[1]), "") if missing else ""
            )
            said = self._tools.said
            is_new = name and name not in (library.name, *self._installed())
            if not (is_new and any(self._install(Wanted(name), each) for each in self._attempts(Wanted(name)))):
                self._tools.said = said
                break
        return False

    def _accept(self, library: Wanted, attempt: _Attempt) -> None:
        name = library.name
        version = self._installed().get(name, "")
        self._accepted[name] = library.given or (f"{name}=={version}" if version else name)
        if library.given or name == "setuptools":
            return
        if library.pin not in ("", attempt.specifier):
            self._remark(f"{name} {version} stands in for the pinned {library.pin[2:]}, which does not fit the rest")
        elif "==" not in attempt.specifier and attempt.day != self._day(0):
            cause = "that one does not install" if self._has_upload_times else "the index gives no upload times"
            self._remark(f"{name} {version} may be later than the project's own, since {cause}; see --also")

    def _installed(self) -> Dict[str, str]:
        inside = "Lib" if os.name == "nt" else "lib/python*"
        folders = (self._draft / "stack").glob(f"{inside}/site-packages/*.dist-info")
        pairs = (folder.stem.partition("-") for folder in folders)
        return {canonicalize_name(name): version for name, _, version in pairs}

    def _restore(self, before: Dict[str, str]) -> None:
        (self._draft / "before.txt").write_text("".join(f"{name}=={before[name]}\n" for name in before))
        self._tools.uv("pip", "sync", "--python", self._python, "--allow-empty-requirements", "before.txt")

    def _remark(self, text: str) -> None:
        self._remarks.append(text)
        self._tell(f"  {text}")
