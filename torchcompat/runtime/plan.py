"""What a run is to do, in a form that child processes inherit."""

import json
import os
from typing import Dict, List, Mapping, NamedTuple, Optional

VARIABLE = "TORCHCOMPAT_PLAN"
BOOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "boot")


class Plan(NamedTuple):
    id: str  # random, to tell this run from others
    roots: List[str]  # the project's folder, then those of --root and of its settings
    shims: List[str]
    written_for: Optional[str]
    journal: str  # the folder in which every process notes its effects
    owner: int  # the process that prints the summary at exit
    report: Optional[str]
    quiet: bool
    seed: Optional[int]
    trace: Optional[str]
    steps: Optional[int]
    root_versions: Dict[str, str] = {}  # noqa: RUF012 - of the roots that were written for another torch
    late_lines: Dict[str, Dict[str, List[int]]] = {}  # noqa: RUF012 - by file and shim: lines that may be ported
    libraries: List[str] = []  # noqa: RUF012 - the old ones, by name: verify's reference has its own copies
    oldest: str = "0"  # the first torch that the project may be for, if `written_for` is only the last
    is_plain: bool = False  # the run only watches fixed code, which must fare as under plain Python
    hash_seed: str = ""  # `verify`'s, if sets of strings are to be read in sorted order

    def export(self) -> None:
        """Make every Python started from now on follow this plan."""
        os.environ.update(self.variables(os.environ))

    def variables(self, environment: Mapping[str, str]) -> Dict[str, str]:
        """What to set in `environment` for that."""
        search_path = environment.get("PYTHONPATH")
        others = [entry for entry in search_path.split(os.pathsep) if entry != BOOT] if search_path else []
        return {VARIABLE: json.dumps(self._asdict()), "PYTHONPATH": os.pathsep.join([BOOT, *others])}


def inherited() -> Plan:
    return Plan(**json.loads(os.environ[VARIABLE]))
