"""The cause of a failed run, its place, and one next step. Where the evidence shows no cause, nothing is said."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from traceback import format_exception_only, format_tb, walk_tb
from types import FrameType
from typing import List, Optional

from torchcompat import explaining, frames, old_libraries, versions
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind
from torchcompat.distributions import explain_missing
from torchcompat.findings import gpu_use
from torchcompat.folders import is_installed, relative
from torchcompat.libraries import LIBRARIES
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.plan import Plan
from torchcompat.source.project import Project
from torchcompat.source.reading import Unreadable, read

_LACKS_A_NAME = r"(?:No module named|cannot import name '\w+' from|^module) '(\w+)"
_OF_THE_MACHINE = (OSError, MemoryError)
_SHIMMED_BY_NAME = frozenset(library.module for library in LIBRARIES.values())


def diagnose(plan: Plan, project: Project, journal: Journal, error: BaseException) -> List[str]:
    """The cause comes first, and the next step last."""
    return _Failure(plan, project, journal, error).lines()


class _Failure:
    def __init__(self, plan: Plan, project: Project, journal: Journal, error: BaseException) -> None:
        self._plan, self._error = plan, error
        stack = list(walk_tb(error.__traceback__))
        own = [depth for depth, (frame, _) in enumerate(stack) if project.contains(_file(frame))]
        self._launcher_depth = own[0] if own else 0
        self._lines = [(_file(stack[depth][0]), stack[depth][1]) for depth in own]
        # The user's own line says more than one in an old library.
        places = [place for place in self._lines if not is_installed(place[0])] or self._lines
        self._where = f" at {_place(journal, *places[-1])}" if places else ""
        # The installed packages that the project's last line had called into, the outermost first.
        beyond = (frame for frame, _ in stack[own[-1] + 1 if own else 0 :] if "-packages" in _file(frame))
        self._packages = [name for name in map(frames.package_of, beyond) if name != "torchcompat"]

    def lines(self) -> List[str]:
        error = self._error
        if self._stops_for_a_gpu():
            return [f"the script stopped{self._where} because it sees no GPU", "Next: add --as-gpu"]
        if isinstance(error, SystemExit):
            return []
        text = "".join(
            [*format_tb(error.__traceback__)[self._launcher_depth :], *format_exception_only(type(error), error)]
        )
        causes = [cause for cause in explaining.causes(text) if self._is_possible(cause)]
        records = sorted((cause.record for cause in causes), key=self._has_no_flag_left)
        library = self._too_new() if all(record.id in self._plan.shims for record in records) else None
        if library:
            cause = f"the error{self._where} comes from {library}, which is much later than the project"
            return [cause, "Next: `torchcompat setup` installs the release of the project's time"]
        if not records:
            return explain_missing(text).splitlines()
        first, *others = records
        return [
            f"the likely cause of the error{self._where} is {first.id}: {first.summary}",
            *([f"Less likely: {', '.join(record.id for record in others)}"] if others else []),
            f"Next: {self._next_step(first)}",
        ]

    def _stops_for_a_gpu(self) -> bool:
        torch = sys.modules.get("torch")
        if not (torch and self._lines) or self._packages or "as-gpu" in self._plan.shims:
            return False
        file, line = self._lines[-1]
        with suppress(Unreadable):
            return gpu_use.stops_for_a_gpu(read(Path(file)), line) and not torch.cuda.is_available()
        return False

    def _is_possible(self, cause: explaining.Cause) -> bool:
        """A silent change has no error of its own, so more must speak for it than the wording of one."""
        record = cause.record
        found = versions.installed(record.library)
        if found and found < versions.release(record.since):
            return False
        if record.kind is not Kind.SILENT or cause.is_on_a_line:
            return True
        is_on = record.id in self._plan.shims
        may_be_met = self._unshimmed_package() if is_on else record.came_after(self._plan.oldest)
        return bool(may_be_met) and cause.has_signs is not False

    def _too_new(self) -> Optional[old_libraries.Installed]:
        if isinstance(self._error, _OF_THE_MACHINE):
            return None
        is_lacking = isinstance(self._error, (ImportError, AttributeError))
        modules = [*self._packages[:1], *(re.findall(_LACKS_A_NAME, str(self._error)) if is_lacking else ())]
        return next(iter(old_libraries.too_new(modules, self._plan.written_for, self._plan.libraries)), None)

    def _unshimmed_package(self) -> str:
        return next((name for name in self._packages if name not in _SHIMMED_BY_NAME), "")

    def _next_step(self, record: Break) -> str:
        plan, edit = self._plan, f"edit the code as `torchcompat explain {record.id}` shows"
        if record.pins:
            return explaining.install_command(record)
        if record.kind is Kind.EXPLAINED:
            return edit
        if record.id in plan.shims:
            if self._unshimmed_package():
                return f"add --root {self._unshimmed_package()}, so that the shim reaches that package"
            wider = self._wider_shim(record)
            return f"add --{wider}" if wider else f"{edit}; the shim is on, but does not cover this"
        if record.kind is Kind.OPTIONAL:
            return f"add --{record.id}"
        if record.kind is Kind.SILENT and plan.oldest != plan.written_for and not record.is_for_python2:
            return f"add --written-for VERSION; code for a torch before {record.torch_since} then gets the shim"
        return f"add --with {record.switch}"

    def _has_no_flag_left(self, record: Break) -> bool:
        return record.id in self._plan.shims and not self._wider_shim(record)

    def _wider_shim(self, record: Break) -> str:
        """One that is off, implies the record's, and would have taken the failed call."""
        off = (each for each in BREAKS.values() if each.id not in self._plan.shims)
        return next((each.id for each in off if record.id in each.implies and self._calls(each)), "")

    def _calls(self, record: Break) -> bool:
        """Whether the failed call is one that the record's shim would have taken."""
        running = {frame.f_code.co_name for frame, _ in walk_tb(self._error.__traceback__)}
        return any(rule.target.rpartition(".")[2] in running for rule in record.rules)


def _file(frame: FrameType) -> str:
    return frame.f_code.co_filename


def _place(journal: Journal, file: str, line: int) -> str:
    found = journal.locate("", file, line)
    return re.sub(r".*-packages/", "", found._replace(file=relative(found.file)).place)
