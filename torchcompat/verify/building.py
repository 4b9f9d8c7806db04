"""Building an old stack with uv, from wheels only, in a cache."""

import hashlib
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Callable, Dict, List, Mapping, Optional, Sequence, Tuple

from packaging.utils import canonicalize_name

from torchcompat.errors import UsageError
from torchcompat.folders import cache_folder
from torchcompat.verify import processes
from torchcompat.verify.stacks import SELF_CONTAINED, Stack
from torchcompat.verify.workspace import remove

# All that a project's files can contribute to the installer's command.
_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?")
_VERSION = re.compile(r"\d+(\.\d+)*(\.post\d+)?")
_NOT_THE_WHEELS_FAULT = re.compile(r"Failed to (fetch|download)|Request failed|[Nn]etwork (was|conn)|No space")
# They compute the same, and need no libraries for windows.
_HEADLESS = {name: f"{name}-headless" for name in ("opencv-python", "opencv-contrib-python")}
_ALWAYS = ("torch", "numpy", "pillow")
_YEARS_LATER = (0, 1, 2)  # for a library that had no wheel at the time
_OR_REFERENCE = "or name an interpreter that has the old torch with --reference"


def interpreter(stack: Stack, libraries: Mapping[str, str], tell: Callable[[str], None]) -> str:
    """The Python of an environment with these libraries, each in the release that it maps to or else of its time."""
    wanted = _checked(libraries)
    key = hashlib.sha256(repr((stack, sorted(wanted.items()))).encode()).hexdigest()[:10]
    folder = Path(cache_folder(), "stacks").absolute() / f"torch{stack.specifiers['torch'].strip('=.*')}-{key}"
    if not os.path.exists(_python_in(folder)):  # it is a link, which dangles once that Python is uninstalled
        uv = _find_uv()
        names = ", ".join(name + (wanted[name] or stack.specifiers.get(name, "")) for name in wanted)
        tell(f"building the old stack in {folder}, where it is kept for the next time")
        tell(f"uv will download, unless it has them: Python {stack.python}, {names}, and what those need")
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(prefix="building-", dir=folder.parent))
        except OSError as error:
            raise UsageError(f"cannot write to {folder.parent}: {error.strerror}; set TORCHCOMPAT_CACHE") from None
        try:
            _Builder(uv, draft, stack, tell).build(wanted)
            if not os.path.exists(_python_in(folder)):  # else another verify was quicker
                remove(folder)
                os.rename(draft / "stack", folder)
        finally:
            with processes.uninterrupted():
                remove(draft)
    return str(_python_in(folder))


def _checked(libraries: Mapping[str, str]) -> Dict[str, str]:
    """Names and specifiers that can mean nothing else to the installer."""
    wanted = dict.fromkeys(_ALWAYS, "")
    for name, version in sorted(libraries.items()):
        if _NAME.fullmatch(name) and not name.lower().startswith("torchcompat"):
            name = _HEADLESS.get(canonicalize_name(name), canonicalize_name(name))
            is_free = name not in ("torch", "torchvision", *SELF_CONTAINED)  # the first two must fit each other
            wanted[name] = f"=={version}" if is_free and _VERSION.fullmatch(version) else ""
    return wanted


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _find_uv() -> str:
    found = shutil.which("uv", path=os.path.dirname(sys.executable)) or shutil.which("uv")
    if not found:
        raise UsageError(f"uv is needed to build the old stack: `pip install uv`, {_OR_REFERENCE}")
    return os.path.abspath(found)


class _Builder:
    def __init__(self, uv: str, draft: Path, stack: Stack, tell: Callable[[str], None]) -> None:
        self._uv, self._draft, self._stack, self._tell = uv, draft, stack, tell
        self._held: Dict[str, str] = {}  # what is installed must stay as it is
        self._error = ""

    def build(self, wanted: Mapping[str, str]) -> None:
        python, known = self._stack.python, self._stack.specifiers
        if not self._call("venv", "--no-project", "--python", python, "stack"):
            raise UsageError(
                f"Python {python} is needed, and uv could neither find nor download it ({self._error}); "
                f"install it, with pyenv or conda say, and put it on PATH, {_OR_REFERENCE}"
            )
        # numpy first, since the rest must fit it; and those without a known release last.
        for name in sorted(wanted, key=lambda name: (name != "numpy", name not in _ALWAYS, name not in known)):
            self._tell(f"  installing {name}")
            if any(self._install(name, *attempt) for attempt in self._attempts(name, wanted[name])):
                if wanted[name] not in ("", self._held[name]):
                    self._tell(f"  {name}{wanted[name]} has no wheel that fits the rest, so another release stands in")
                continue
            if name in ("torch", "numpy"):
                raise UsageError(
                    f"there is no wheel of {name}{known.get(name, '')} for Python {python} on this platform "
                    f"({self._error}); install it by other means, {_OR_REFERENCE}"
                )
            self._tell(f"  {name} has no wheel for Python {python} that fits the rest, so it is left out")
        self._install("setuptools", "", self._date(0))  # many old libraries import it without asking for it

    def _attempts(self, name: str, pin: str) -> List[Tuple[str, Optional[str]]]:
        """Pairs of a specifier and a last day of upload."""
        known = self._stack.specifiers.get(name, "")
        dates = [*map(self._date, _YEARS_LATER), None]
        specifiers = [known] if name == "torch" else [*filter(None, [pin]), known, ""]
        # A pinned release seldom bounds what it needs, so that must be of its time too. The known ones are tested.
        tested = known if "==" in known else None
        return list(dict.fromkeys((each, None if each == tested else date) for each in specifiers for date in dates))

    def _date(self, years_later: int) -> Optional[str]:
        year, _, month = self._stack.month.partition("-")
        return f"{int(year) + years_later}-{month}-28" if year else None

    def _install(self, name: str, specifier: str, date: Optional[str]) -> bool:
        held = {**self._stack.specifiers, **self._held}
        held.pop(name, None)
        (self._draft / "pins.txt").write_text("".join(f"{each}{held[each]}\n" for each in held))
        options = ["--python", str(_python_in(self._draft / "stack")), "--only-binary", ":all:", "-c", "pins.txt"]
        if date:  # which must not hold back the known and pinned releases
            exact = [each for each, held_to in {**held, name: specifier}.items() if "==" in held_to]
            options += ["--exclude-newer", date, *(f"--exclude-newer-package={each}=2999-01-01" for each in exact)]
        if self._call("pip", "install", *options, "--", name + specifier):
            self._held[name] = specifier
            return True
        if _NOT_THE_WHEELS_FAULT.search(self._error):  # then no other release will do, and none is left out for good
            raise UsageError(f"uv could not install {name} ({self._error}); try again, {_OR_REFERENCE}")
        return False

    def _call(self, *arguments: str) -> bool:
        log = self._draft / "log"
        next_word = [15.0]

        def show_progress(seconds: float) -> bool:
            if seconds >= next_word[0]:
                next_word[0] += 15
                self._tell(f"    {seconds:.0f} s: {''.join(log.read_text('utf-8', 'replace').splitlines()[-1:])}")
            return False

        with open(log, "wb") as file:
            # In the cache, so that uv reads the user's configuration and never the project's.
            options = {"cwd": self._draft, "env": _environment(self._stack.python), "stdout": file, "stderr": file}
            code = processes.run([self._uv, "--color", "never", *arguments], show_progress, **options)
        self._error = _gist(log.read_text("utf-8", "replace").splitlines())
        return code == 0


def _environment(python: str) -> Dict[str, str]:
    """uv sees only the Pythons that pyenv has selected, though it may have the right one."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    folders = [str(folder) for folder in sorted(pyenv.glob(f"versions/{python}.*/bin"))]
    return {**os.environ, "PATH": os.pathsep.join([*folders, os.environ.get("PATH", "")])}


def _gist(lines: Sequence[str]) -> str:
    start = next((at for at, line in enumerate(lines) if line.lstrip().startswith(("error", "\u00d7"))), 0)
    return " ".join(" ".join(lines[start:]).split())[:300]
