"""Running a command other than Python as a child, whose exit code and signals become ours."""

import os
import signal
import subprocess
import sys
from typing import List, NoReturn, Set

from torchcompat.runtime import ending
from torchcompat.runtime.journal import STARTED, Journal
from torchcompat.runtime.launching import pth_file
from torchcompat.runtime.plan import Plan
from torchcompat.source.project import Project

_FORWARDED = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU")
_CANNOT_EXECUTE = 126  # as a shell says it


def run(command: List[str], plan: Plan) -> NoReturn:
    os.environ["PATH"] = search_path()
    pth_file.install()
    try:
        code = call(command)
    except OSError as error:
        print(f"torchcompat: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(_CANNOT_EXECUTE)
    noted = Journal(plan.journal, Project([])).read().effects
    if not plan.quiet and not any(effect.id == STARTED for effect in noted):
        print("torchcompat: no Python that the command started turned the shims on", file=sys.stderr)
    exit_as(code)


def search_path() -> str:
    """PATH with this environment's programs, as if it had been activated."""
    folders = os.get_exec_path()
    own = os.path.dirname(sys.executable)
    return os.pathsep.join(folders if own in folders else [own, *folders])


def call(command: List[str]) -> int:
    """The command's exit code, or minus the signal that it died of."""
    if os.name != "posix":
        child = subprocess.Popen(command)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the console tells the command too
        return child.wait()
    forwarded = {getattr(signal, name) for name in _FORWARDED}
    watched = {*forwarded, signal.SIGCHLD}
    signal.signal(signal.SIGCHLD, lambda *_: None)  # macOS drops a signal that has no handler
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, watched)
    child = subprocess.Popen(
        command, close_fds=False, preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    )
    while child.poll() is None:
        number = _next_signal(watched)
        if number in forwarded:
            child.send_signal(number)
    return child.returncode


def exit_as(code: int) -> NoReturn:
    if code < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # our core dump would replace the command's
        ending.die_of(-code)
    sys.exit(code)


def _next_signal(watched: Set[int]) -> int:
    """0 for a key that was pressed at the terminal, which signals the command itself."""
    keys = (signal.SIGINT, signal.SIGQUIT)
    if not hasattr(signal, "sigwaitinfo"):  # macOS
        number = signal.sigwait(watched)
        return 0 if number in keys and any(map(os.isatty, range(3))) else number
    received = signal.sigwaitinfo(watched)
    is_from_a_process = received.si_code <= 0
    return received.si_signo if is_from_a_process or received.si_signo not in keys else 0
