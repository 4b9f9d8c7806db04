"""The script between `verify` and each command: it confines the command, and ends it and all that it started.

It ends them when its standard input closes, which the system does for it even if `verify` gets SIGKILL. It prints the
command's exit code, or why it could not be run. The command's own output goes to standard error.
"""

import contextlib
import json
import os
import signal
import struct
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, Dict, List

_GRACE = 2  # seconds
_ROWS, _COLUMNS = 24, 80
_PR_SET_CHILD_SUBREAPER = 36


def confine(confinement: Dict[str, Any]) -> None:
    if "overlay" in confinement:
        from torchcompat.verify.isolation import overlay

        scratch, changes, shared, *used = map(Path, confinement["overlay"])
        overlay.enter(scratch, changes, shared, used)
    elif "landlock" in confinement:
        from torchcompat.verify.isolation import landlock

        landlock.restrict(confinement["landlock"])


def _idle_terminal() -> int:
    """A standard input that has a size, which many progress bars ask `stty` for, and always reads as end of file."""
    if sys.platform == "win32":
        return subprocess.DEVNULL
    import fcntl
    import termios

    _, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", _ROWS, _COLUMNS, 0, 0))
    modes = termios.tcgetattr(terminal)
    modes[3] &= ~termios.ICANON  # a read waits neither for a line
    modes[6][termios.VMIN] = modes[6][termios.VTIME] = 0  # nor for a byte
    termios.tcsetattr(terminal, termios.TCSANOW, modes)
    return terminal


def supervise(command: List[str], cwd: str, confinement: Dict[str, Any]) -> int:
    terminal = _idle_terminal()
    confine(confinement)
    if sys.platform == "linux":
        from torchcompat.verify.isolation.linux import prctl

        prctl(_PR_SET_CHILD_SUBREAPER, 1)  # a daemon then becomes our child, where we can find it
    process = subprocess.Popen(command, cwd=cwd, stdin=terminal, stdout=2, start_new_session=True)
    is_over = threading.Event()
    for wait in (process.wait, lambda: os.read(0, 1)):
        threading.Thread(target=_set_after, args=(wait, is_over), daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        is_over.wait()
    _end(process)
    return process.returncode


def _set_after(wait: Any, event: threading.Event) -> None:
    wait()
    event.set()


def _end(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        # Gently at first: a launcher passes the signal on to ranks that have sessions of their own.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            for number in (signal.SIGINT, signal.SIGTERM):
                if process.returncode is None:
                    os.killpg(process.pid, number)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(_GRACE)
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    while sys.platform == "linux" and _kill_children():
        pass


def _kill_children() -> bool:
    """Whether there were any. Their own children become ours."""
    children = []
    for status in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if int((status / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                os.kill(int(status.name), signal.SIGKILL)
                children.append(int(status.name))
    for child in children:
        os.waitpid(child, 0)
    return bool(children)


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).absolute().parents[3]))
    try:
        print(supervise(sys.argv[3:], sys.argv[1], json.loads(sys.argv[2])), flush=True)
    except (OSError, ImportError) as error:
        print(error, flush=True)
    os._exit(0)
