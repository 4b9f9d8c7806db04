"""What a project's git history says of its age."""

import io
import os
import re
import time
from pathlib import Path
from typing import Dict, Iterator, List, NamedTuple, Optional, Set

from torchcompat.source import git
from torchcompat.source.code import Code, text_of

_WRITTEN_BY_FIX = r"torchcompat|\bOld\(|\bold[.(]"


class Commit(NamedTuple):
    """The last commit to the Python files. It only shows that code is old: anyone can commit old code today."""

    day: str  # "2019-06-12"
    is_edited: bool  # whether the code has changed since
    newer_file: str  # a file that is mostly not in the commit, for which the day cannot speak


class History:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._new: Dict[Path, Optional[Set[str]]] = {}
        self.last_commit = self._last_commit() if os.path.exists(code.root / ".git") else None

    def is_a_small_edit(self, path: Path, line: int) -> bool:
        """Whether this line is uncommitted, in a file that mostly is committed."""
        if not self.last_commit:
            return False
        self._compare([path])
        return _statement(self._code.text(path).split("\n")[line - 1]) in (self._new[path] or ())

    def _last_commit(self) -> Optional[Commit]:
        code = self._code
        # The script too, which may be a notebook or have no suffix.
        patterns = ["*.py", *(f":(literal){path}" for path in [code.start] if path.is_file())]
        day = _day(code.root, "HEAD", "--", *patterns)
        if not day:
            return None
        files = [path for path in code.files if code.start in path.parents] if code.start.is_dir() else code.in_use
        self._compare(files)
        newer = (path.relative_to(code.root).as_posix() for path in files if self._new[path] is None)
        return Commit(day, any(self._new.values()), next(newer, ""))

    def _compare(self, files: List[Path]) -> None:
        """Note the lines of each file that are not in the last commit, or None if that is most of them."""
        code = self._code
        files = [path for path in files if path not in self._new]
        self._new.update((path, set()) for path in files)
        files = [path for path in files if "\n" not in str(path) and not _is_in_a_submodule(path, code.root)]
        for path, committed in zip(files, _committed(files, code.root)):
            if committed != code.text(path):
                lines = _statements(code.text(path))
                new = lines - _statements(committed)
                by_hand = [line for line in new if not re.search(_WRITTEN_BY_FIX, line)]
                self._new[path] = None if len(by_hand) * 2 > len(lines) else new


def first_day(root: Path) -> Optional[str]:
    """When the project's own history began. None if it has no remote, as after `git init` in an unpacked ZIP."""
    is_a_clone = os.path.exists(root / ".git") and git.ask(root, "for-each-ref", "--count=1", "refs/remotes")
    return _day(root, "--max-parents=0", "HEAD") if is_a_clone else None


def _day(root: Path, *commits: str) -> Optional[str]:
    """An amended commit keeps its author's date, so the later of its two dates counts."""
    stamps = git.ask(root, "rev-list", "-1", "--format=%at %ct", *commits).split()[2:]
    latest = max((int(stamp) for stamp in stamps if stamp.isdigit()), default=0)
    return time.strftime("%Y-%m-%d", time.gmtime(latest)) if 0 < latest < 2**33 else None


def _committed(files: List[Path], root: Path) -> Iterator[str]:
    """The text of each file in the last commit; empty for one that is not in it."""
    names = b"".join(os.fsencode(f"HEAD:./{path.relative_to(root).as_posix()}\n") for path in files)
    answers = io.BytesIO(git.ask(root, "cat-file", "--batch", given=names))
    for path in files:
        size = answers.readline().rpartition(b" ")[2].strip()  # or "missing"
        yield text_of(path, answers.read(int(size) + 1)[:-1]) if size.isdigit() else ""


def _statements(text: str) -> Set[str]:
    return set(map(_statement, text.split("\n"))) - {""}


def _statement(line: str) -> str:
    return " ".join(line.partition("#")[0].split())


def _is_in_a_submodule(path: Path, root: Path) -> bool:
    return any(root in folder.parents and os.path.exists(folder / ".git") for folder in path.parents)
