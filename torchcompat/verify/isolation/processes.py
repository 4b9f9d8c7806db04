"""Running a command so that nothing of it outlives us."""

import contextlib
import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping, Optional, Sequence

from torchcompat.errors import UsageError
from torchcompat.verify.isolation import supervisor

_POLL = 0.05  # seconds


class NotStarted(UsageError):
    """The command could not be confined or started."""


def run(
    command: Sequence[str],
    cwd: Path,
    environment: Mapping[str, str],
    output: Path,
    give_up: Callable[[float], bool] = lambda _: False,
    confinement: Optional[Mapping[str, Any]] = None,
) -> Optional[int]:
    """Its exit code, or None if `give_up` said so. That is asked again and again, with the seconds gone by."""
    supervised = [sys.executable, "-I", "-S", supervisor.__file__, str(cwd), json.dumps(confinement or {}), *command]
    with open(output, "ab") as file:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": file}
        process = subprocess.Popen(supervised, env=environment, start_new_session=True, **pipes)
    began = time.monotonic()
    try:
        while process.poll() is None:
            if give_up(time.monotonic() - began):
                return None
            time.sleep(_POLL)
    finally:
        with uninterrupted():
            answer = process.communicate()[0].decode(errors="replace").strip()
    if not answer.lstrip("-").isdigit():
        raise NotStarted(f"cannot start {command[0]}: {answer or f'its supervisor ended with {process.returncode}'}")
    return int(answer)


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
