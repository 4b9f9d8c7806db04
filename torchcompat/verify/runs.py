"""One seeded, traced run of the user's command, kept from the user's files."""

import collections
import json
import math
import os
import re
import shutil
import sys
import time
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, Callable, DefaultDict, Dict, FrozenSet, List, Mapping, NamedTuple, Optional, Sequence

from torchcompat.catalog import BREAKS
from torchcompat.extensions import scripts
from torchcompat.folders import cache_folder
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.plan import VARIABLE, Plan
from torchcompat.source.project import Project, is_environment
from torchcompat.trace.probe import NOTES, Note, Probe
from torchcompat.trace.reader import Trace, read
from torchcompat.verify import child
from torchcompat.verify.isolation.copying import is_within
from torchcompat.verify.isolation.workspace import Workspace
from torchcompat.verify.stack.releases import stack_environment

_HEARTBEAT = 30  # seconds
_TO_EXIT = 15  # after its last step; a parent may wait for ever for children that were stopped
_TRACE = "trace.jsonl"
_BUILDS = "builds"
# How the system refuses a write: by Landlock, macOS, a read-only mount, a mount point, or an overlay.
_REFUSAL = r"Permission denied|Operation not permitted|Read-only file system|resource busy|Value too large for defined"


class Side(NamedTuple):
    python: str
    shims: FrozenSet[str]  # exactly these are on
    hash_seed: int = 2_718_281  # one that no script would choose
    sorts_sets: bool = False  # of strings, where the project reads them
    builds_apart: bool = False  # whether what `cpp_extension.load` builds is kept from one of its runs to the next
    is_plain: bool = False  # whether the code is to fare as under plain Python, but for those shims
    files: Mapping[str, str] = {}  # its own builds of extensions: where each belongs, and where it is kept
    folders: Sequence[str] = ()  # from which they are imported


class Stop(NamedTuple):
    """Where a run was cut short."""

    stage: int
    steps: int
    passes: Optional[int]  # None if it was at a step


class Run(NamedTuple):
    traces: Dict[str, Trace]  # by file name, one for each process that worked
    code: Optional[int]  # None if we ended it
    output: str
    notes: DefaultDict[Note, List[Any]]
    files: Mapping[Path, Path] = {}  # the results that it wrote: where it meant each to be, and where it is
    effects: FrozenSet[str] = frozenset()  # the shims that took effect
    seconds: float = 0
    report: str = ""  # of `run --report`, if it got that far
    folder: Path = Path()

    @property
    def trace(self) -> Trace:
        return self.traces[_TRACE]

    @property
    def stop(self) -> Optional[Stop]:
        return next((Stop(*values) for values in self.notes[Note.STOPPED]), None)

    @property
    def advice(self) -> List[str]:
        """The likely cause of its failure and the next step, if they are known."""
        return next((trace.advice for trace in self.traces.values() if trace.advice), [])

    @property
    def unreached(self) -> List[str]:
        return list(json.loads(self.report)["unreached"]) if self.report else []

    @property
    def refused(self) -> List[str]:
        """The paths that it could not change."""
        lines = (line for line in self.output.splitlines() if re.search(_REFUSAL, line))
        named = (
            path for line in lines for path in re.findall(r"['\u2018]([^'\u2019]+)['\u2019]|(\S+): [PORD]", line)[-1:]
        )
        noted = [path for (path,) in self.notes[Note.REFUSED]]
        return sorted({*noted, *(os.path.realpath("".join(path)) for path in named)})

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
        """`plan` is what `run` would follow, and `command` the arguments of `child.py`."""
        self._workspace, self._tell = workspace, tell
        roots = dict.fromkeys([*map(workspace.translate, plan.roots), *plan.roots])
        self._plan = plan._replace(
            roots=list(roots),
            root_versions={workspace.translate(root): each for root, each in plan.root_versions.items()},
            late_lines={workspace.translate(file): each for file, each in plan.late_lines.items()},
            quiet=True,
        )
        self._command = [workspace.translate(word) for word in command]
        self._installed = _installed_folders(workspace.root)
        self._builds: Optional[Path] = None  # as the last run that builds apart left them

    def run(self, label: str, side: Side, probe: Probe, most_seconds: float, data_of: Optional[Run] = None) -> Run:
        return self._run(label, side, probe, most_seconds, self._command, data_of=data_of)

    def build(self, label: str, side: Side, script: Path) -> Run:
        """Of the script's extensions, for the CPU where it has the choice."""
        path, work = self._workspace.translate(str(script)), str(self._workspace.shared / "objects")
        variables = {
            **scripts.ENVIRONMENT,
            "CUDA_VISIBLE_DEVICES": "",
            "FORCE_CUDA": "0",
            child.FOLDER: os.path.dirname(path),
        }
        side = side._replace(shims=side.shims - {"as-gpu"})
        return self._run(label, side, Probe(), math.inf, ["python", path, *scripts.ARGUMENTS, work], variables)

    def _run(
        self,
        label: str,
        side: Side,
        probe: Probe,
        most_seconds: float,
        words: Sequence[str],
        variables: Optional[Mapping[str, str]] = None,
        data_of: Optional[Run] = None,
    ) -> Run:
        self._tell(f"running {label}")
        workspace, shared = self._workspace, self._workspace.shared
        workspace.begin()
        (shared / "journal").mkdir()
        if data_of and (data_of.folder / "data").exists():
            (data_of.folder / "data").rename(shared / "data")
        paths = {
            "trace": str(shared / _TRACE),
            "report": str(shared / "report.json"),
            "journal": str(shared / "journal"),
        }
        plan = self._plan._replace(shims=sorted(side.shims), steps=None, **paths)  # type: ignore[arg-type]
        if side.sorts_sets:
            plan = plan._replace(hash_seed=str(side.hash_seed))
        if side.is_plain:
            plan = plan._replace(is_plain=True, written_for=None, root_versions={}, late_lines={}, libraries=[])
        probe = probe._replace(folder=str(shared), writable=workspace.writable)
        environment = {**self._environment(side), **probe.environment(), VARIABLE: json.dumps(plan._asdict())}
        # Of the scratch folder, a run sees only its own part.
        files = {
            workspace.translate(place): str(shutil.copy(kept, shared / f"extension{number}"))
            for number, (place, kept) in enumerate(side.files.items())
        }
        environment.update({**(variables or {}), child.FILES: json.dumps(files)})
        if side.builds_apart:
            environment["TORCH_EXTENSIONS_DIR"] = str(shared / _BUILDS)
            self._restore_builds()
        began = time.monotonic()
        command = [side.python, child.__file__, *words]
        code = workspace.run(command, environment, _Watch(shared, most_seconds, self._tell))
        folder = workspace.finish()
        if side.builds_apart:
            self._builds = folder / _BUILDS
        return self._read(folder, code, time.monotonic() - began)

    def _restore_builds(self) -> None:
        if self._builds and self._builds.exists():
            for lock in self._builds.glob("*/lock"):  # of a build that was cut short; torch would wait for ever
                lock.unlink()
            self._builds.rename(self._workspace.shared / _BUILDS)

    def _read(self, folder: Path, code: Optional[int], seconds: float) -> Run:
        traces = {path.name: read(str(path)) for path in sorted(folder.glob("*.jsonl"))}
        report, output, noted = (
            self._workspace.untranslate(path.read_bytes().decode("utf-8", "replace")) if path.exists() else ""
            for path in (folder / "report.json", folder / "output", folder / NOTES)
        )
        notes: DefaultDict[Note, List[Any]] = collections.defaultdict(list)
        for kind, *values in map(json.loads, noted.split("\n")[:-1]):
            notes[Note[kind]].append(values)
        effects = [effect["id"] for effect in json.loads(report)["effects"]] if report else []
        if (folder / "journal").exists():  # the run did not get as far as its report
            found = Journal(str(folder / "journal"), Project([])).read().effects
            effects += [effect.id for effect in found if effect.id in BREAKS]
        stored = (path for path in (folder / "files").rglob("*") if path.is_file())
        files = {self._workspace.real_path(path.relative_to(folder / "files")): path for path in stored}
        results = {real: path for real, path in files.items() if self._is_result(real)}
        return Run(traces, code, output, notes, results, frozenset(effects), seconds, report, folder)

    def _is_result(self, path: Path) -> bool:
        """No cache or setting of a library. Those lie in hidden folders, or in an environment."""
        below = [each for each in (path, *path.parents) if not is_within(self._workspace.root, each)]
        return not any(
            each.name.startswith(".") or each.name == "__pycache__" or is_environment(str(each)) for each in below
        ) and not is_within(path, Path(cache_folder()))

    def _environment(self, side: Side) -> Dict[str, str]:
        translate = self._workspace.translate
        entries = [*os.environ.get("PYTHONPATH", "").split(os.pathsep), *self._installed, *side.folders]
        return {
            **{name: translate(value) for name, value in os.environ.items()},
            **stack_environment(),
            "PATH": os.pathsep.join([os.path.dirname(side.python), *os.get_exec_path()]),  # for a script's `python`
            "PYTHONHASHSEED": str(side.hash_seed),
            "PYTHONPATH": os.pathsep.join(map(translate, filter(None, entries))),
            "PYTHONUNBUFFERED": "1",
            "PYTHONIOENCODING": "utf-8",
        }


def _installed_folders(root: Path) -> List[str]:
    """Those whose packages are installed in place, which the reference lacks."""
    finders = [finder for finder in sys.meta_path if finder is not PathFinder and hasattr(finder, "find_spec")]
    inside = (entry for entry in sys.path[1:] if is_within(Path(entry), root))
    found = [entry for entry in inside if not any(is_environment(str(each)) for each in Path(entry).parents)]
    for folder in (root, root / "src"):
        names = (path.parent.name for path in folder.glob("*/__init__.py"))
        specs = (finder.find_spec(name, None) for name in names for finder in finders)
        if any(spec and is_within(Path(spec.origin or "").resolve(), folder) for spec in specs):
            found.append(str(folder))
    return found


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
