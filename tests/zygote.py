"""Run scripts in forks of one process that has imported torch, which saves seconds for each.

The forks turn the shims on as `torchcompat run` does; tests/runtime/test_run.py covers the real command.
"""

import atexit
import contextlib
import gc
import importlib
import json
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SECONDS_BEFORE_A_HANG = 240 if hasattr(os, "fork") else 1200  # or else each worker imports torch anew


class Fresh:
    """Starts a Python for each script, for Windows, which can't fork."""

    def run(self, *arguments, cwd):
        """Like ``torchcompat run ARGUMENTS``."""
        return self._ask("run", [str(argument) for argument in arguments], cwd)

    def python(self, *arguments, cwd):
        """Like ``python SCRIPT ARGUMENTS``."""
        return self._ask("python", [str(argument) for argument in arguments], cwd)

    def close(self):
        pass

    def _ask(self, mode, arguments, cwd):
        command = [sys.executable, *(["-m", "torchcompat", "run"] if mode == "run" else []), *arguments]
        return subprocess.run(command, cwd=str(cwd), capture_output=True, text=True, timeout=SECONDS_BEFORE_A_HANG)


class Zygote(Fresh):
    def __init__(self):
        self._process = subprocess.Popen(
            [sys.executable, "-m", "tests.zygote"],
            cwd=str(CHECKOUT),
            env={**os.environ, "OMP_NUM_THREADS": "1"},  # a pool of threads does not survive a fork
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def close(self):
        self._process.communicate()

    def _ask(self, mode, arguments, cwd):
        print(json.dumps([mode, arguments, str(cwd)]), file=self._process.stdin, flush=True)
        done = subprocess.CompletedProcess(arguments, *json.loads(self._process.stdout.readline()))
        if "Cannot re-initialize CUDA in forked subprocess" not in done.stderr:
            return done
        # Some releases look for a GPU while they are imported, and then no fork may.
        return super()._ask(mode, arguments, cwd)


def _serve():
    for module in ("torch", "torch._dynamo", "torchvision", "torchcompat.cli.run", "torchcompat.runtime.activation"):
        with contextlib.suppress(ModuleNotFoundError):  # optimizers import _dynamo, where there is one
            importlib.import_module(module)
    gc.freeze()  # or each collection in a fork would copy the pages of all these objects
    for request in sys.stdin:
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            child = os.fork()
            if not child:
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                os.dup2(out.fileno(), 1)
                os.dup2(err.fileno(), 2)
                os._exit(_execute(*json.loads(request)))
            status = os.waitpid(child, 0)[1]
            code = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
            out.seek(0)
            err.seek(0)
            print(json.dumps([code, out.read(), err.read()]), flush=True)


def _execute(mode, arguments, cwd):
    from torchcompat.cli.run import prepare
    from torchcompat.runtime.activation import activate

    signal.alarm(SECONDS_BEFORE_A_HANG)
    os.chdir(cwd)
    code = 0
    try:
        if mode == "run":
            plan, (_, arguments, _) = prepare(arguments)
            plan.export()
            activate(plan)
        sys.argv = arguments
        multiprocessing.process.ORIGINAL_DIR = cwd  # where a spawned worker looks for the script
        sys.path[0] = os.path.dirname(os.path.abspath(arguments[0]))
        runpy.run_path(arguments[0], run_name="__main__")
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        code = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return code


if __name__ == "__main__":
    _serve()
