"""The day by which a project chose a library that it does not pin."""

import functools
from typing import List, Optional, Tuple

from torchcompat.dating import timeline
from torchcompat.dating.history import Age, History, day_of_stamp
from torchcompat.source import git
from torchcompat.source.code import Code

_DAYS_ON_A_RELEASE = 540  # for how long authors stay on one torch
_DAYS_TO_A_RAISED_PIN = 180


class Period:
    def __init__(self, code: Code, written_for: Optional[str]) -> None:
        self._code, self._written_for = code, written_for
        self._age = functools.lru_cache(maxsize=None)(self._read_age)
        self.day_of = functools.lru_cache(maxsize=None)(self._day_of)

    def is_long_past(self, day: str) -> bool:
        """Whether the code was finished well before that day, so that a pin on a release of that day is a bot's."""
        age = self._age()
        return bool(age and age.is_exact and day > timeline.days_after(age.last_day, _DAYS_TO_A_RAISED_PIN))

    def _read_age(self) -> Optional[Age]:
        return History(self._code).age

    def _day_of(self, modules: Tuple[str, ...]) -> str:
        """When most of the code was written, or later an import of these; else when its torch was superseded."""
        if not self._written_for:
            return timeline.NEVER
        first, age = timeline.first_day(self._written_for), self._age()
        last = timeline.days_after(first, _DAYS_ON_A_RELEASE)
        if not (age and age.median_day <= last):
            successors = timeline.RELEASES[timeline.position(self._written_for) + 1 :]
            return timeline.first_day(successors[0]) if successors else timeline.NEVER
        return max(first, age.median_day, *(day for day in self._days_of_imports(modules) if day <= last))

    def _days_of_imports(self, modules: Tuple[str, ...]) -> List[str]:
        """Those of the commits that added or changed one."""
        listed = git.ask(self._code.root, "rev-list", "--timestamp", "HEAD", "--", "*.py").split() if modules else []
        stamps = dict(zip(listed[1::2], listed[::2]))
        pattern = f"-G(from|import) +({'|'.join(modules)})([^a-zA-Z0-9_]|$)"
        query = ("diff-tree", "--stdin", "--root", "-r", "--no-textconv", "--name-only", pattern, "--", "*.py")
        found = git.ask(self._code.root, *query, given=b"\n".join([*stamps, b""])).split() if stamps else []
        return [day_of_stamp(int(stamps[commit])) for commit in found if commit in stamps]
