"""A scratch copy of the project, made anew for each run.

It lies at the project's own path below a scratch folder, among links to all that surrounds the project. So a path
such as ../data leads where it always did.
"""

import collections
import contextlib
import os
import shutil
import stat
import sys
import tempfile
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Counter, Iterator, List, Sequence, Tuple

from torchcompat.errors import UsageError
from torchcompat.verify import full_paths, processes

MOST_BYTES = 1_000_000_000
MOST_FILES = 50_000

_SMALL_TEXT = 1_000_000  # bytes
_MAY_NAME_PATHS = (".py", ".yaml", ".yml", ".json", ".toml", ".cfg", ".ini", ".conf", ".gin", ".txt", ".sh")
_LOGS = (".txt", ".log", ".csv", ".tsv", ".json", ".jsonl")


class Workspace:
    def __init__(self, root: Path, links: Sequence[str]) -> None:
        """Checks that the project can be copied, and touches nothing yet."""
        self.root = root
        self._cwd = Path.cwd().resolve()
        self._links = {self._checked_link(link) for link in links}
        self._entries = self._survey()
        self.installed_folders = _installed_folders(root)

    def _checked_link(self, name: str) -> Path:
        if not os.path.lexists(name):
            raise UsageError(f"--link {name}: there is no such file or folder")
        path = Path(os.path.realpath(name))
        if _is_within(self.root, path) or _is_within(self._cwd, path):
            raise UsageError(f"--link {name}: that holds the project or the working folder; name only the data")
        return path

    def _survey(self) -> List[Tuple[Path, str]]:
        entries = []
        sizes: Counter[str] = collections.Counter()
        counts: Counter[str] = collections.Counter()
        for path, kind in self._walk(self.root):
            entries.append((path, kind))
            top = path.relative_to(self.root).parts[0]
            sizes[top] += path.stat().st_size if kind == "file" else 0
            counts[top] += 1
            is_large, is_many = sum(sizes.values()) > MOST_BYTES, len(entries) > MOST_FILES
            if is_large or is_many:
                largest = os.path.relpath(self.root / (sizes if is_large else counts).most_common(1)[0][0])
                limit = f"{MOST_BYTES / 1e9:g} GB" if is_large else f"{MOST_FILES:,} files"
                raise UsageError(
                    f"{self.root} holds more than {limit}, too much to copy for each run; "
                    f"name its data with --link, as in `--link {largest}`"
                )
        return entries

    def _walk(self, folder: Path) -> Iterator[Tuple[Path, str]]:
        for path in _children(folder):
            if path.is_symlink() or path in self._links or _is_environment(path):
                yield path, "link"
            elif path.is_file():
                yield path, "file"
            elif path.parts[-2:] == (".git", "objects"):
                yield path, "objects"
            elif path.is_dir() and path.name != "__pycache__" and path.parts[-2:] != (".git", "lfs"):
                yield path, "folder"
                yield from self._walk(path)

    @contextlib.contextmanager
    def open(self) -> Iterator[None]:
        """Makes the folder `scratch`, in which `renew` then works."""
        self.scratch = Path(tempfile.mkdtemp(prefix="torchcompat-verify-")).resolve()
        try:
            yield
        finally:
            with processes.uninterrupted():
                remove(self.scratch)

    def renew(self) -> Path:
        """Make a fresh copy, always at the same place, and return the working folder in it."""
        remove(self.scratch / "copy")
        try:
            self._surround()
            for path, kind in self._entries:
                self._place(path, kind)
        except OSError as error:
            raise UsageError(f"cannot copy the project to {self.scratch}: {error}") from None
        return self._copy_of(self._cwd)

    def translate(self, word: str) -> str:
        """An argument in which each full path into the project leads into the copy."""
        option, equals, value = ("", "", word) if os.path.isabs(os.path.expanduser(word)) else word.partition("=")
        value = os.path.expanduser(value)
        if os.path.isabs(value) and _is_within(Path(os.path.realpath(value)), self.root):
            ending = value[-1] if value.endswith(("/", os.sep)) else ""
            return f"{option}{equals}{self._copy_of(Path(os.path.realpath(value)))}{ending}"
        return word

    def untranslate(self, text: str) -> str:
        return text.replace(str(self._copy_of(self.root)), str(self.root))

    def new_text(self) -> str:
        """The small text files that the last run wrote in the copy, which is where many scripts put their results."""
        root, parts = self._copy_of(self.root), []
        for copy, kind in self._walk(root):
            if kind == "file" and copy.suffix in _LOGS and copy.stat().st_size < _SMALL_TEXT:
                original = self.root / copy.relative_to(root)
                if not original.is_file() or original.stat().st_mtime != copy.stat().st_mtime:
                    parts.append(copy.read_text("utf-8", "replace"))
        return self.untranslate("\n".join(parts))

    def _copy_of(self, path: Path) -> Path:
        return self.scratch.joinpath("copy", path.drive.strip(":\\"), *path.parts[1:])

    def _surround(self) -> None:
        way = {self.root, *self.root.parents, self._cwd, *self._cwd.parents}
        for folder in way:
            self._copy_of(folder).mkdir(parents=True, exist_ok=True)
        for folder in way:
            for path in () if _is_within(folder, self.root) else _children(folder):
                if path not in way and path != self.scratch and path.name != ".git":
                    with contextlib.suppress(OSError):  # Windows may allow no links, and few projects need these
                        self._link(path)

    def _place(self, path: Path, kind: str) -> None:
        copy = self._copy_of(path)
        if kind == "folder":
            copy.mkdir(exist_ok=True)
        elif kind == "link":
            self._link(path)
        elif kind == "objects":  # git reads the history where it is, and writes anything new to the copy
            (copy / "info").mkdir(parents=True)
            (copy / "info" / "alternates").write_bytes(os.fsencode(path) + b"\n")
        elif os.access(path, os.R_OK):
            self._copy_file(path, copy)

    def _copy_file(self, path: Path, copy: Path) -> None:
        """A full path into the project, in a script or a configuration, must lead into the copy."""
        if path.suffix in _MAY_NAME_PATHS and path.stat().st_size < _SMALL_TEXT:
            text = full_paths.replace(path.read_bytes().decode("utf-8", "surrogateescape"), self.root, self._copy_of)
            copy.write_bytes(text.encode("utf-8", "surrogateescape"))
            shutil.copystat(path, copy)
        else:
            shutil.copy2(path, copy)

    def _link(self, path: Path) -> None:
        target = Path(os.path.realpath(path))
        leads_inside = target != path and _is_within(target, self.root)
        os.symlink(self._copy_of(target) if leads_inside else target, self._copy_of(path), target.is_dir())


def _installed_folders(root: Path) -> List[str]:
    """Those whose packages are installed in place. The reference lacks them, and today's run must get the copy's."""
    finders = [finder for finder in sys.meta_path if finder is not PathFinder and hasattr(finder, "find_spec")]
    inside = (entry for entry in sys.path[1:] if _is_within(Path(entry), root))
    found = [entry for entry in inside if not any(map(_is_environment, Path(entry).parents))]
    for folder in (root, root / "src"):
        names = (path.name for path in _children(folder) if os.path.isfile(path / "__init__.py"))
        specs = (finder.find_spec(name, None) for name in names for finder in finders)
        if any(spec and _is_within(Path(spec.origin or "").resolve(), folder) for spec in specs):
            found.append(str(folder))
    return found


def remove(folder: Path) -> None:
    """Also what a script made read-only. No link is followed."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in (".", *folders, *files)):
            if not os.path.islink(path) and (os.path.isdir(path) or os.name == "nt"):
                os.chmod(path, stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)


def _children(folder: Path) -> List[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _is_within(path: Path, folder: Path) -> bool:
    return path == folder or folder in path.parents


def _is_environment(path: Path) -> bool:
    return os.path.exists(path / "pyvenv.cfg") or os.path.exists(path / "conda-meta")
