"""A scratch copy of the project, for a machine that has no overlay.

It lies at the project's own path below a folder, among links to all that surrounds it. So ../data leads where it always
did, and what is new beside the project or in the home folder is made in the scratch folder.
"""

import contextlib
import os
import shutil
from pathlib import Path
from typing import Dict, List, Sequence

from torchcompat.source.project import is_environment

MOST_BYTES = 1_000_000_000
MOST_FILES = 50_000
STAMPS = "stamps"  # a file in the scratch folder, with the `stamp` of each copy that was made for a run


class ProjectCopy:
    """The smallest files are copied, up to the limits. The rest is linked, and so can be read and unlinked."""

    def __init__(self, root: Path, folder: Path, others: Sequence[Path]) -> None:
        """`others` are folders outside the project in which new files are to be possible."""
        self._root, self._folder = root, folder
        self._around = {each for end in (root, *others) for each in (end, *end.parents) if not is_within(each, root)}
        self._folders, self._links = [root], []
        sizes: Dict[Path, int] = {}
        for parent in self._folders:  # it grows meanwhile, so that what lies deepest is left over
            for path in children(parent):
                if os.path.islink(path) or is_environment(str(path)) or path.parts[-2:] == (".git", "objects"):
                    self._links.append(path)
                elif os.path.isfile(path):
                    sizes[path] = path.stat().st_size
                elif len(sizes) + len(self._folders) + len(children(path)) > MOST_FILES:
                    self._links.append(path)
                elif os.path.isdir(path) and path.name != "__pycache__" and path != folder.parent:
                    self._folders.append(path)
        self._files: List[Path] = []
        total = 0
        for path in sorted(sizes, key=sizes.__getitem__):
            total += sizes[path]
            (self._files if total <= MOST_BYTES and os.access(path, os.R_OK) else self._links).append(path)

    def place(self, path: Path) -> Path:
        return self._folder.joinpath(path.drive.strip(":\\"), *path.parts[1:])

    def make(self) -> List[str]:
        """Returns the `stamp` of each file that was copied."""
        for folder in (*self._around, *self._folders):
            self.place(folder).mkdir(parents=True, exist_ok=True)
        for path in (path for folder in self._around for path in children(folder)):
            if path not in (*self._around, self._root, self._folder.parent) and path.name != ".git":
                with contextlib.suppress(OSError):  # Windows may allow no links, and few projects need these
                    self._link(path)
        for path in self._files:
            shutil.copy2(path, self.place(path))
        for path in self._links:
            self._link(path)
        return [stamp(self.place(path)) for path in self._files]

    def translate(self, word: str) -> str:
        """An argument that is a full path into the project, or `--option=` and such a path, leads into the copy."""
        option, equals, value = ("", "", word) if os.path.isabs(os.path.expanduser(word)) else word.partition("=")
        value = os.path.expanduser(value)
        if os.path.isabs(value) and is_within(Path(os.path.realpath(value)), self._root):
            ending = value[-1] if value.endswith(("/", os.sep)) else ""
            return f"{option}{equals}{self.place(Path(os.path.realpath(value)))}{ending}"
        return word

    def _link(self, path: Path) -> None:
        target = Path(os.path.realpath(path))
        leads_inside = target != path and is_within(target, self._root)
        os.symlink(self.place(target) if leads_inside else target, self.place(path), os.path.isdir(target))


def stamp(path: Path) -> str:
    """What a write to the file changes."""
    status = path.lstat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {str(path)!a}"


def is_within(path: Path, folder: Path) -> bool:
    return path == folder or folder in path.parents


def children(folder: Path) -> List[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
