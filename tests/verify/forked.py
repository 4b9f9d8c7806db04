"""Starts `verify`'s runs on this Python as forks of the zygote, which saves seconds for each."""

import json
import os
import sys

from torchcompat.verify import child, processes


def starter(zygote):
    """What to put in the place of `processes.run`."""
    plain_run = processes.run

    def run(command, *args, **options):
        if command[:2] != [sys.executable, child.__file__]:
            return plain_run(command, *args, **options)
        request = [options["env"], options["stdout"].name, command[2:]]
        return zygote.python(__file__, json.dumps(request), cwd=options["cwd"]).returncode

    return run


if __name__ == "__main__":
    environment, output, command = json.loads(sys.argv[1])
    os.environ.update(environment)
    sys.path[1:1] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    for descriptor in (1, 2):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), descriptor)
    child.main(command)
