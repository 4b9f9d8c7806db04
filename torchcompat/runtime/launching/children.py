"""Handing the plan on when the project sets PYTHONPATH anew, or gives a child an environment of its own."""

import functools
import os
import re
from types import ModuleType
from typing import Any, Optional

from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.launching import anchor
from torchcompat.runtime.plan import VARIABLE, Plan

_POSITION_OF_ENV = 10
_MAY_SET_PYTHONPATH = r"PYTHONPATH|\b(?:sh|bash|make)\b|get_ipython\(\)\.(?:system|getoutput)"

_plan: Optional[Plan] = None


def follow(plan: Plan) -> None:
    global _plan
    _plan = plan
    when_imported("subprocess", _follow_popen)
    when_imported("multiprocessing.spawn", _follow_spawning)
    _follow_system()


def stop_following() -> None:
    global _plan
    _plan = None
    os.environ.pop(VARIABLE, None)


def prepare_for(command: Any) -> None:
    """`command` is about to run: a program's arguments, a shell's line, or a notebook's cell."""
    if _plan and re.search(_MAY_SET_PYTHONPATH, str(command)):
        anchor.drop(_plan)


def _follow_popen(subprocess: ModuleType) -> None:
    plain_init = subprocess.Popen.__init__

    @functools.wraps(plain_init)
    def __init__(popen: Any, *args: Any, **kwargs: Any) -> None:
        if _plan:
            prepare_for(args[0] if args else kwargs.get("args"))
            given = kwargs.get("env")
            environment = os.environ if given is None else {os.fsdecode(k): os.fsdecode(v) for k, v in given.items()}
            wanted = _plan.variables(environment)
            if len(args) <= _POSITION_OF_ENV and not wanted.items() <= environment.items():
                kwargs["env"] = {**environment, **wanted}
        plain_init(popen, *args, **kwargs)

    subprocess.Popen.__init__ = __init__


def _follow_spawning(spawn: ModuleType) -> None:
    """multiprocessing goes around `Popen`, and asks for the interpreter just before."""
    plain_get_executable = spawn.get_executable

    @functools.wraps(plain_get_executable)
    def get_executable() -> Any:
        if _plan:
            _plan.export()
        return plain_get_executable()

    vars(spawn)["get_executable"] = get_executable


def _follow_system() -> None:
    plain_system = os.system

    def system(command: Any) -> int:
        if _plan:
            prepare_for(command)
            _plan.export()
        return plain_system(command)

    # Named as in `os`, where pickle then finds it.
    os.system = functools.update_wrapper(system, plain_system, ("__name__", "__qualname__", "__doc__"))
    system.__module__ = "os"
