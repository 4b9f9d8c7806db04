"""Starts `verify`'s runs on this Python as forks of the zygote, which saves seconds for each."""

import json
import os
import sys

from torchcompat.verify import child
from torchcompat.verify.isolation import processes, supervisor


def starter(zygote):
    """What to put in the place of `processes.run`."""
    plain_run = processes.run

    def run(command, cwd, environment, output, give_up=lambda _: False, confinement=None):
        if command[:3] != [sys.executable, child.__file__, "python"]:
            return plain_run(command, cwd, environment, output, give_up, confinement)
        request = [environment, str(output), confinement, command[2:]]
        return zygote.python(__file__, json.dumps(request), cwd=cwd).returncode

    return run


if __name__ == "__main__":
    environment, output, confinement, command = json.loads(sys.argv[1])
    cwd = os.getcwd()
    supervisor.confine(confinement)
    os.chdir(cwd)
    os.environ.update(environment)
    sys.path[1:1] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    for descriptor in (1, 2):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND | os.O_CREAT), descriptor)
    child.main(command)
