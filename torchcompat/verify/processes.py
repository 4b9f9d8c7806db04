"""Running a command so that nothing of it outlives us."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from typing import Any, Callable, Iterator, Optional, Sequence

_POLL = 0.05  # seconds
_GRACE = 2


def run(command: Sequence[str], give_up: Callable[[float], bool] = lambda _: False, **options: Any) -> Optional[int]:
    """Its exit code, or None if `give_up` said so. That is asked again and again, with the seconds gone by."""
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
    began = time.monotonic()
    try:
        while process.poll() is None and not give_up(time.monotonic() - began):
            time.sleep(_POLL)
        return process.returncode
    finally:
        with uninterrupted():
            _end(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        # Gently at first: a launcher passes the signal on to ranks that have sessions of their own.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            for number in (signal.SIGINT, signal.SIGTERM):
                if process.poll() is None:
                    os.killpg(process.pid, number)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(_GRACE)
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextlib.contextmanager
def _handling(handler: Any) -> Iterator[None]:
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # One that is ignored, as under nohup, stays so.
    previous = {each: signal.signal(each, handler) for each in numbers if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


def interruptible() -> "contextlib.AbstractContextManager[None]":
    """Makes `kill` and a closed terminal act like Ctrl-C, so that we tidy up."""
    return _handling(signal.default_int_handler)


def uninterrupted() -> "contextlib.AbstractContextManager[None]":
    """For tidying up, which a second Ctrl-C must not cut short."""
    return _handling(signal.SIG_IGN)
