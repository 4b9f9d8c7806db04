"""What a run is to do, in a form that child processes inherit."""

import functools
import json
import os
from types import ModuleType
from typing import Any, Dict, List, Mapping, NamedTuple, Optional

VARIABLE = "TORCHCOMPAT_PLAN"
_BOOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "boot")
_POSITION_OF_ENV = 10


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
    oldest: str = "0"  # the first torch that the project can have been written for

    def export(self) -> None:
        """Make every Python started from now on follow this plan."""
        os.environ.update(self._variables(os.environ))

    def follow_into_children(self, subprocess: ModuleType) -> None:
        """Keep that so when the project sets PYTHONPATH anew, or gives a child an environment of its own."""
        plain_init = subprocess.Popen.__init__

        @functools.wraps(plain_init)
        def __init__(popen: Any, *args: Any, **kwargs: Any) -> None:
            given = kwargs.get("env")
            environment = os.environ if given is None else {os.fsdecode(k): os.fsdecode(v) for k, v in given.items()}
            wanted = self._variables(environment)
            if len(args) <= _POSITION_OF_ENV and not wanted.items() <= environment.items():
                kwargs["env"] = {**environment, **wanted}
            plain_init(popen, *args, **kwargs)

        subprocess.Popen.__init__ = __init__

    def _variables(self, environment: Mapping[str, str]) -> Dict[str, str]:
        search_path = environment.get("PYTHONPATH")
        others = [entry for entry in search_path.split(os.pathsep) if entry != _BOOT] if search_path else []
        return {VARIABLE: json.dumps(self._asdict()), "PYTHONPATH": os.pathsep.join([_BOOT, *others])}


def inherited() -> Plan:
    return Plan(**json.loads(os.environ[VARIABLE]))
