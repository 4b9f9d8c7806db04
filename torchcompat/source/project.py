"""Which files are the project's."""

import os
import re
import stat
from pathlib import Path
from typing import Dict, Iterable, Iterator, List, Sequence, Set, Tuple, Union

from torchcompat.errors import UsageError
from torchcompat.folders import OWN_PACKAGE, STANDARD_LIBRARY, below
from torchcompat.source import git
from torchcompat.source.ipython import is_cell

_LIBRARY_FOLDERS = ("site-packages", "dist-packages", "__pypackages__", ".eggs")
BACKUP_FOLDER = ".torchcompat-backup"  # where `fix` keeps copies
_NO_SOURCE = (BACKUP_FOLDER, ".git", ".hg", ".svn", "__pycache__", ".ipynb_checkpoints", "__MACOSX", "node_modules")
README = r"read_?me[^.]*((\..*)?\.(md|markdown|rst|txt|org|adoc|html|pdf|ipynb))?"  # in lower case
_SUFFIXES = (".py", ".ipynb")
_LEVELS_ABOVE = 4  # how far above the script's folder an unpacked ZIP may begin
_DOWNLOADED = r"-(master|main|[0-9a-f]{7,40})$"  # how the folder of a download's ZIP is named
_MANY_REPOS = 3
_NO_REPO = r"(?i)(data(sets?)?|docs?|models?|src|code|scripts|configs?|examples?|experiments?|utils|tools|lib)$"


class Project:
    """The files under some roots, except the libraries that are installed there."""

    def __init__(self, roots: Sequence[str]) -> None:
        self.roots = tuple(os.path.realpath(root) for root in roots)
        self._answers: Dict[str, bool] = {}
        self._by_folder: Dict[str, bool] = {}

    def add(self, root: str) -> None:
        self.roots += (os.path.realpath(root),)
        self._answers.clear()
        self._by_folder.clear()

    def contains(self, filename: str) -> bool:
        try:
            return self._answers[filename]
        except KeyError:
            answer = self._answers[filename] = self._decide(filename)
            return answer

    def _decide(self, filename: str) -> bool:
        if is_cell(filename):
            return True
        if not filename or filename.startswith("<"):
            return False
        # Every import asks. A folder's modules share one answer, except a link, or a module that is itself a root.
        folder, name = os.path.split(filename)
        is_module = name.endswith(".py") and os.path.isabs(folder) and not os.path.islink(filename)
        if not is_module or any(root.endswith(name) for root in self.roots):
            return self._locate(filename)
        if folder not in self._by_folder:
            self._by_folder[folder] = self._locate(filename)
        return self._by_folder[folder]

    def _locate(self, filename: str) -> bool:
        real = os.path.realpath(filename)
        folders = _ancestry(real)
        if below(real, OWN_PACKAGE) or any(map(_is_torch, folders)):
            return False
        if self._is_under_a_root(folders):
            return True
        # Code that the project links in, such as a sibling checkout, is its own unless it is an installed library.
        spelled = os.path.abspath(filename)
        return spelled != real and self._is_under_a_root(_ancestry(spelled)) and not any(map(_holds_libraries, folders))

    def _is_under_a_root(self, ancestry: List[str]) -> bool:
        for depth, folder in enumerate(ancestry):
            if folder in self.roots:
                return not any(map(is_environment, ancestry[1:depth]))
        return False


def find_root(path: Path) -> Path:
    """The top folder of the project that a script or a folder belongs to."""
    path = Path(os.path.realpath(path))
    start = path if path.is_dir() else path.parent
    home = Path(os.path.realpath(os.path.expanduser("~")))
    folders = []
    for folder in (start, *start.parents):
        if folder == home or folder in home.parents or _holds_libraries(str(folder)) or _is_shared(folder):
            break
        if os.path.exists(folder / ".git"):  # a file in submodules and worktrees
            return folder
        folders.append(folder)
    root = start
    for inner, folder in zip([start, *folders], folders[: _LEVELS_ABOVE + 1]):
        if _is_top_folder(folder):
            if folder != start and _is_a_collection(folder, inner):
                break
            root = folder
    return root


def find_named_root(name: str, home: Path = Path(), named_by: str = "--root") -> Path:
    """The folder `name` in `home`, or else the place of the installed package of that name, which is not imported."""
    from importlib.util import find_spec

    if name and os.path.isdir(home / name):
        return Path(os.path.realpath(home / name))
    package, *inner = name.replace("-", "_").split(".")
    if package in ("torch", "torchcompat"):
        raise UsageError(f"{named_by} {name}: {package} always keeps today's behaviour")
    try:
        spec = find_spec(package) if all(part.isidentifier() for part in (package, *inner)) else None
    except ValueError:
        spec = None
    if spec:
        for place in spec.submodule_search_locations or [spec.origin or ""]:
            found = os.path.join(place, *inner)
            if os.path.exists(found):
                return Path(os.path.realpath(found))
    raise UsageError(f"{named_by} {name}: there is no such folder or installed package")


def python_files(paths: Iterable[Union[str, Path]], suffixes: Tuple[str, ...] = _SUFFIXES) -> Iterator[Path]:
    """Each file that is named, and the Python files and notebooks under each folder, once and in a stable order."""
    seen = set()
    for path in map(Path, paths):
        for file in _walk(path, suffixes, _ignored_by_git(path)) if path.is_dir() else [path]:
            real = os.path.realpath(file)
            if real not in seen:
                seen.add(real)
                yield file


def _walk(folder: Path, suffixes: Tuple[str, ...], ignored: Set[Path]) -> Iterator[Path]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return
    # No link is followed: what lies inside is reached by its own name, and what lies outside is not the project's.
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            path = folder / entry.name
            if not (entry.name in _NO_SOURCE or path in ignored or is_environment(entry.path)):
                yield from _walk(path, suffixes, _ignored_by_git(path) if os.path.exists(path / ".git") else ignored)
        elif (
            entry.name.lower().endswith(suffixes)
            and entry.is_file(follow_symlinks=False)
            and folder / entry.name not in ignored
        ):
            yield folder / entry.name


def _ignored_by_git(folder: Path) -> Set[Path]:
    listed = git.ask(folder, "ls-files", "-z", "-o", "--ignored", "--exclude-standard", "--directory")
    return {folder / os.fsdecode(name) for name in listed.split(b"\0") if name}


def _ancestry(path: str) -> List[str]:
    """`path` and each folder above it, nearest first."""
    chain = [path]
    while os.path.dirname(chain[-1]) != chain[-1]:
        chain.append(os.path.dirname(chain[-1]))
    return chain


def _holds_libraries(folder: str) -> bool:
    return os.path.basename(folder) in _LIBRARY_FOLDERS or folder in STANDARD_LIBRARY


def is_environment(folder: str) -> bool:
    marks = ("pyvenv.cfg", "conda-meta", "bin/activate_this.py")  # the last is all that an old virtualenv has
    return _holds_libraries(folder) or any(os.path.exists(os.path.join(folder, mark)) for mark in marks)


def _is_torch(folder: str) -> bool:
    return os.path.basename(folder) == "torch" and os.path.exists(os.path.join(folder, "_torch_docs.py"))


def _is_shared(folder: Path) -> bool:
    """Whether this is a folder such as /tmp, where a README belongs to anyone."""
    return folder == folder.parent or (os.path.exists(folder) and bool(folder.stat().st_mode & stat.S_ISVTX))


def _is_top_folder(folder: Path) -> bool:
    return _holds(folder, rf"setup\.py$|{README}$|requirements[^.]*$|requirements.*\.(txt|in|pip|ya?ml)$")


def _is_a_collection(folder: Path, inner: Path) -> bool:
    """Whether this is a folder of unpacked repos, one of them at `inner`, and not a repo with several parts."""

    def is_a_whole_repo(place: Path) -> bool:
        return bool(re.search(_DOWNLOADED, place.name)) or _holds(place, r"licen[cs]e|\.git(ignore)?$")

    if is_a_whole_repo(folder) or _holds(folder, r"(setup|main|train|__init__)\.py$"):
        return False
    repos = [each for each in folder.glob("*/") if _holds(each, f"{README}$") and not re.match(_NO_REPO, each.name)]
    return len(repos) >= _MANY_REPOS or is_a_whole_repo(inner) or sum(map(is_a_whole_repo, repos)) > 1


def _holds(folder: Path, pattern: str) -> bool:
    try:
        return any(re.match(pattern, name.lower()) for name in os.listdir(folder))
    except OSError:
        return False
