"""One seeded, traced run of the user's command in a fresh copy of the project."""

import json
import os
import time
from pathlib import Path
from typing import Callable, Dict, FrozenSet, List, NamedTuple, Optional, Sequence

from torchcompat.catalog import BREAKS
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.plan import VARIABLE, Plan
from torchcompat.source.project import Project
from torchcompat.trace.probe import Probe
from torchcompat.trace.reader import Trace, read
from torchcompat.verify import child, processes
from torchcompat.verify.workspace import Workspace

_HEARTBEAT = 30  # seconds
_TO_EXIT = 15  # after its last step; a parent may wait for ever for children that were stopped
_TRACE = "trace.jsonl"


class Side(NamedTuple):
    python: str
    shims: FrozenSet[str]  # exactly these are on
    hash_seed: int = 0


class Run(NamedTuple):
    traces: Dict[str, Trace]  # by file name, one for each process that worked
    code: Optional[int]  # None if we ended it
    output: str
    logs: str  # the small text files that it wrote in its copy
    effects: FrozenSet[str]  # the shims that took effect
    seconds: float
    report: str  # of `run --report`, if it got that far

    @property
    def trace(self) -> Trace:
        return self.traces[_TRACE]

    @property
    def failure(self) -> Optional[str]:
        """What went wrong, as the rest of a sentence that begins with the run."""
        endings = {trace.ending: trace for trace in self.traces.values()}
        if self.code is None and "stopped" not in endings:
            return f"did not end, and was stopped after {self.seconds:.0f} s"
        if "crashed" in endings and not endings["crashed"].error.startswith("SystemExit"):
            return f"crashed with {endings['crashed'].error}"
        if self.code and self.code < 0:
            return f"was killed by signal {-self.code}"
        if self.code and ("stopped" not in endings or "crashed" in endings):
            return f"exited with code {self.code}"
        return "broke off" if endings.keys() & {"killed", "crashed"} or not endings else None


class Runner:
    def __init__(self, workspace: Workspace, plan: Plan, command: Sequence[str], tell: Callable[[str], None]) -> None:
        """`workspace` is open, and `plan` is what `run` would follow."""
        self._workspace, self._tell = workspace, tell
        roots = dict.fromkeys([*map(workspace.translate, plan.roots), *plan.roots])
        self._plan = plan._replace(roots=list(roots), quiet=True)
        self._command = [workspace.translate(word) for word in command]
        self._count = 0

    def run(self, label: str, side: Side, steps: int, probe: Probe, most_seconds: float) -> Run:
        self._tell(f"running {label}")
        self._count += 1
        folder = self._workspace.scratch / f"run{self._count}"
        folder.mkdir()
        report, output, noted = folder / "report.json", folder / "output", folder / "journal"
        noted.mkdir()
        plan = self._plan._replace(
            shims=sorted(side.shims), steps=steps, trace=str(folder / _TRACE), report=str(report), journal=str(noted)
        )
        cwd = self._workspace.renew()
        environment = {**self._environment(side, cwd), **probe.environment(), VARIABLE: json.dumps(plan._asdict())}
        began = time.monotonic()
        with open(output, "ab") as file:
            command, watch = [side.python, child.__file__, *self._command], _Watch(folder, most_seconds, self._tell)
            code = processes.run(command, watch, cwd=cwd, env=environment, stdout=file, stderr=file)
        seconds = time.monotonic() - began

        traces = {path.name: read(str(path)) for path in sorted(folder.glob("*.jsonl"))}
        summary, text = (
            self._workspace.untranslate(path.read_text("utf-8", "replace")) if path.exists() else ""
            for path in (report, output)
        )
        effects = [effect["id"] for effect in json.loads(summary)["effects"]] if summary else []
        if noted.exists():  # the run did not get as far as its report
            effects += [effect.id for effect in Journal(str(noted), Project([])).read().effects if effect.id in BREAKS]
        return Run(traces, code, text, self._workspace.new_text(), frozenset(effects), seconds, summary)

    def _environment(self, side: Side, cwd: Path) -> Dict[str, str]:
        translate = self._workspace.translate
        entries = [*os.environ.get("PYTHONPATH", "").split(os.pathsep), *self._workspace.installed_folders]
        return {
            **{name: value if name == "TMPDIR" else translate(value) for name, value in os.environ.items()},
            "PATH": os.pathsep.join([os.path.dirname(side.python), *os.get_exec_path()]),  # for a script's `python`
            "PYTHONHASHSEED": str(side.hash_seed),
            "PYTHONPATH": os.pathsep.join(map(translate, filter(None, entries))),
            "PWD": str(cwd),
            "PYTHONUNBUFFERED": "1",
            "PYTHONIOENCODING": "utf-8",
            "MPLBACKEND": "Agg",  # a window would wait to be closed
        }


class _Watch:
    """Shows that a run is alive, and says when to end it."""

    def __init__(self, folder: Path, most_seconds: float, tell: Callable[[str], None]) -> None:
        self._folder, self._deadline, self._tell = folder, most_seconds, tell
        self._next_look = 1.0
        self._next_word = _HEARTBEAT

    def __call__(self, seconds: float) -> bool:
        if seconds >= self._next_look:
            self._next_look = seconds + 1
            last = [line for path in self._folder.glob("*.jsonl") for line in _last_lines(path)[-1:]]
            if all('"event":"end"' in line for line in last) and any('"how":"stopped"' in line for line in last):
                self._deadline = min(self._deadline, seconds + _TO_EXIT)
        if seconds >= self._next_word:
            self._next_word += _HEARTBEAT
            printed = "".join(f"; it last printed: {line[:100]}" for line in _last_lines(self._folder / "output")[-1:])
            self._tell(f"  {seconds:.0f} s so far{printed}")
        return seconds >= self._deadline


def _last_lines(path: Path) -> List[str]:
    with open(path, "rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 2000, 0))
        return file.read().decode("utf-8", "replace").strip().splitlines()
