"""When a project's code was written, by its git history or by the times that a download gave its files."""

import os
import re
import time
from collections import Counter
from pathlib import Path
from typing import Dict, Iterable, List, NamedTuple, Optional, Set

from torchcompat.dating import timeline
from torchcompat.source import git
from torchcompat.source.code import Code, text_of

_WRITTEN_BY_FIX = r"torchcompat|\bOld\(|\bold[.(]"
# Authors stay on one torch for a while, and may publish long after they chose it.
_DAYS_ON_A_RELEASE, _DAYS_AFTER_PUBLISHING = 540, 180
# A download has the time of any last commit, even to its README. Before torch 1.6 that cannot be far off.
_EARLY_DOWNLOAD = timeline.first_day("1.6")


class Commit(NamedTuple):
    tree: str
    day: str  # "2019-06-12"


class Age(NamedTuple):
    """It only shows that code is old: anyone can commit old code today."""

    days: List[str]  # when each line of the code in use was written, in order
    median_day: str  # by when most of those that use torch were
    last_day: str  # when the newest line of the whole project was
    source: str  # how that is known, with {} for a day
    is_exact: bool = True  # False if the code may be much older than these days
    is_edited: bool = False  # whether the code has changed since
    newer_file: str = ""  # names a file that is mostly new, for which the days cannot speak


class History:
    def __init__(self, code: Code, named: Optional[str] = None) -> None:
        """If all commits are of the time of the torch that the project has `named`, its lines are not dated."""
        self.code = code
        self.commits: List[Commit] = []  # those that changed a Python file, the oldest first
        self.edited: Dict[Path, bytes] = {}  # the files in use that have changed since, as they were committed
        self.refusal = ""  # why git does not show the history
        self._is_shallow = False
        self._uncommitted: Dict[Path, Optional[Set[str]]] = {}
        self._first_added: Dict[str, str] = {}
        if os.path.exists(code.root / ".git"):
            self._read_commits()
        if self.commits and not (named and self._is_all_for(named)):
            self._date_lines()
        self.download = self._age_of_download()
        self.age = self.download or self._age_of_commits()

    def late_after(self, version: Optional[str] = None) -> str:
        """The day after which a commit is too late to be for that torch, by default the one of most of the code."""
        version = version or (self.age and timeline.newest_on(self.age.median_day))
        if not (version and self.commits):
            return timeline.NEVER
        on_the_release = timeline.days_after(timeline.first_day(version), _DAYS_ON_A_RELEASE)
        return max(on_the_release, timeline.days_after(self.commits[0].day, _DAYS_AFTER_PUBLISHING))

    def commit_on(self, day: str) -> Commit:
        """The last commit by that day, or else the first."""
        return next((commit for commit in reversed(self.commits) if commit.day <= day), self.commits[0])

    def written_on(self, line: str) -> str:
        """The day by which a line of code was first committed, in any file. Comments and spacing don't count."""
        return self._first_added.get(_statement(line), self.commits[-1].day) if self.commits else ""

    def is_a_small_edit(self, path: Path, line: str) -> bool:
        """Whether this line is uncommitted, in a file that mostly is committed."""
        if not self.commits:
            return False
        self._compare([path])
        return _statement(line) in (self._uncommitted[path] or ())

    def cloned_from(self) -> Optional[str]:
        """When the project's own history began. None without a remote, as after `git init` in an unpacked ZIP."""
        is_whole = self.commits and not self._is_shallow
        has_remote = is_whole and git.ask(self.code.root, "for-each-ref", "--count=1", "refs/remotes")
        return self.commits[0].day if has_remote else None

    def _read_commits(self) -> None:
        root, start = self.code.root, self.code.start
        answer = git.ask(root, "rev-parse", "--is-shallow-repository")
        if not answer:
            self.refusal = git.refusal(root) if os.path.exists(root / ".git" / "objects") else ""
            return
        self._is_shallow = answer.strip() == b"true"
        # The script too, which may be a notebook or have no suffix.
        patterns = ["*.py", *([f":(literal){start}"] if start.is_file() else [])]
        listed = git.ask(
            root, "rev-list", "--first-parent", "--reverse", "--format=%T %at %ct", "HEAD", "--", *patterns
        )
        for tree, *stamps in (line.split() for line in listed.decode().splitlines()[1::2]):
            # An amended commit keeps its author's date, so the later of its two dates counts.
            self.commits.append(
                Commit(tree, day_of_stamp(max((int(one) for one in stamps if one.isdigit()), default=0)))
            )

    def _is_all_for(self, version: str) -> bool:
        began = timeline.newest_on(self.commits[0].day) or version
        return timeline.gap(began, version) <= 1 and self.commits[-1].day <= self.late_after(version)

    def _date_lines(self) -> None:
        last_of_each_release = list({timeline.newest_on(commit.day): commit for commit in self.commits}.values())
        if len(last_of_each_release) > 1:
            ends = sorted(last_of_each_release, key=self.commits.index)
            for commit, lines in zip(ends, git.added_lines(self.code.root, [commit.tree for commit in ends])):
                for line in lines:
                    self._first_added.setdefault(_statement(line), commit.day)

    def _age_of_commits(self) -> Optional[Age]:
        code = self.code
        if not self.commits:
            return None
        files = code.reachable if code.start.is_dir() else code.in_use
        files = [path for path in files if path.suffix != ".sh"]  # it only starts the code
        self._compare(files)
        newer = next((f"{self._name(path)} is newer than the last commit" for path in files if self._is_new(path)), "")
        dated = code.reachable if self._first_added else []  # else all commits are of one time
        days = self._days_of(dated) or [self.commits[-1].day]
        last_day = max([days[-1], *self._days_of(set(code.files).difference(dated) if dated else ())])
        with_torch = self._days_of([path for path in dated if "torch" in code.bare(path)]) or days
        median_day = with_torch[len(with_torch) // 2]
        # The first commit of a shallow clone holds every file, whatever it changed.
        first = self.commits[0].day
        is_cut_off = self._is_shallow and timeline.newest_on(median_day) == timeline.newest_on(first)
        source = "the last commit to its Python files is of {}"
        if is_cut_off:
            source = "this shallow clone begins on {}, and the code may be older; run `git fetch --unshallow`"
        elif days[-1] != self.commits[-1].day:
            source = "its code was last changed by {}"
        return Age(days, median_day, last_day, source, not is_cut_off, any(self._uncommitted.values()), newer)

    def _days_of(self, files: Iterable[Path]) -> List[str]:
        days = []
        for path in files:
            for line, bare in zip(self.code.text(path).split("\n"), self.code.bare(path).split("\n")):
                if bare.strip() and (_statement(line) in self._first_added or path.suffix != ".py"):
                    days.append(self.written_on(line))
        return sorted(days)

    def _age_of_download(self) -> Optional[Age]:
        """`git archive`, which makes a download's ZIP, gives every file the time of the commit."""
        code = self.code
        if self.refusal or os.path.exists(code.root / "PKG-INFO"):  # a source distribution's times are made up
            return None
        try:
            files = {*code.files, *filter(os.path.isfile, code.root.glob("[!.]*"))}
            times = {path: int(os.path.getmtime(path)) for path in files}
        except OSError:
            return None
        for stamp, count in Counter(sorted(times[path] for path in code.files)).most_common(1):
            day = day_of_stamp(stamp)
            is_shared = count * 2 >= len(code.files) and list(times.values()).count(stamp) > 1
            if is_shared and timeline.newest_on(day) and not (self.commits and self.commits[0].day <= day):
                newer = [path for path in code.scripts if times[path] > stamp and path.suffix != ".sh"]
                is_edited = any(times[path] > stamp for path in code.reachable)
                aside = f"{self._name(newer[0])} is newer than the download" if newer else ""
                if not (newer and self.commits):
                    return Age([day], day, day, "its files are dated {}", day < _EARLY_DOWNLOAD, is_edited, aside)
        return None

    def _name(self, path: Path) -> str:
        return path.relative_to(self.code.root).as_posix()

    def _is_new(self, path: Path) -> bool:
        return self._uncommitted[path] is None

    def _compare(self, files: List[Path]) -> None:
        """Note the lines of each file that are not in the last commit, or None if that is most of them."""
        code = self.code
        files = [path for path in files if path not in self._uncommitted]
        self._uncommitted.update((path, set()) for path in files)
        files = [path for path in files if "\n" not in str(path) and not _is_in_a_submodule(path, code.root)]
        for path, data in zip(files, git.contents(code.root, [f"HEAD:./{self._name(path)}" for path in files])):
            committed = text_of(path, data) if data else ""
            if committed != code.text(path):
                if data:
                    self.edited[path] = data
                lines = _statements(code.text(path))
                new = lines - _statements(committed)
                by_hand = [line for line in new if not re.search(_WRITTEN_BY_FIX, line)]
                self._uncommitted[path] = None if len(by_hand) * 2 > len(lines) else new


def day_of_stamp(stamp: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(min(max(stamp, 0), 2**32)))


def _statements(text: str) -> Set[str]:
    return set(map(_statement, text.split("\n"))) - {""}


def _statement(line: str) -> str:
    return " ".join(line.partition("#")[0].replace("'", '"').split())


def _is_in_a_submodule(path: Path, root: Path) -> bool:
    return any(root in folder.parents and os.path.exists(folder / ".git") for folder in path.parents)
