"""What a run is to do, in a form that child processes inherit."""

import json
import os
from typing import List, NamedTuple, Optional

VARIABLE = "TORCHCOMPAT_PLAN"
_BOOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "boot")


class Plan(NamedTuple):
    roots: List[str]  # the project's folder, then those of --root
    shims: List[str]
    written_for: Optional[str]
    journal: str  # the file in which every process notes its effects
    owner: int  # the process that sums up at exit
    report: Optional[str]
    quiet: bool
    seed: Optional[int]
    trace: Optional[str]
    steps: Optional[int]

    def export(self) -> None:
        """Make every Python started from now on follow this plan."""
        os.environ[VARIABLE] = json.dumps(self._asdict())
        inherited = os.environ.get("PYTHONPATH")
        others = [entry for entry in inherited.split(os.pathsep) if entry != _BOOT] if inherited else []
        os.environ["PYTHONPATH"] = os.pathsep.join([_BOOT, *others])


def inherited() -> Plan:
    return Plan(**json.loads(os.environ[VARIABLE]))
