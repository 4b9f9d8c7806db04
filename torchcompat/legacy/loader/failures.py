"""Carrying a worker's exception to the main process, and saying why a worker is gone."""

import signal
import sys
import traceback
from typing import Any, NoReturn

from torchcompat.legacy.loader.installed import part

TorchExceptionWrapper = part("worker", "ExceptionWrapper")

_SIGNAL_HINTS = {
    "SIGBUS": "; shared memory (/dev/shm) may have run out",
    "SIGKILL": "; the system may have run out of memory",
}


class ExceptionWrapper(TorchExceptionWrapper):  # type: ignore[misc,valid-type]
    """An exception's type and formatted traceback. It is one of torch's, so it passes torch's own checks."""

    def __init__(self, exc_info: Any = None, where: str = "in a DataLoader worker") -> None:
        exc_info = exc_info or sys.exc_info()
        self.exc_type = exc_info[0]
        self.exc_msg = "".join(traceback.format_exception(*exc_info))
        self.where = where

    def reraise(self) -> NoReturn:
        raise rebuild(self)


def is_wrapper(value: object) -> bool:
    """Whether `value` is torch's ExceptionWrapper, ours, or the copy that some old loaders carry."""
    return isinstance(value, TorchExceptionWrapper) or type(value).__name__ == "ExceptionWrapper"


class _Verbatim(str):
    """A KeyError shows the repr of its message, which would fold a traceback into one line."""

    def __repr__(self) -> str:
        return str(self)


def rebuild(wrapper: Any) -> BaseException:
    """The wrapped exception with the worker's traceback, as a RuntimeError if its own type can't carry that."""
    message = f"Caught {wrapper.exc_type.__name__} in a DataLoader worker.\nOriginal {wrapper.exc_msg}"
    try:
        error: BaseException = wrapper.exc_type(
            _Verbatim(message) if issubclass(wrapper.exc_type, KeyError) else message
        )
        # A StopIteration would pass for the end of the epoch.
        if message in str(error) and not isinstance(error, StopIteration):
            return error
    except Exception:
        pass
    return RuntimeError(message)


def describe_exit(worker: Any) -> str:
    if worker.exitcode >= 0:
        return f"DataLoader worker (pid {worker.pid}) exited unexpectedly with exit code {worker.exitcode}"
    name = {int(member): member.name for member in signal.Signals}.get(-worker.exitcode, str(-worker.exitcode))
    return f"DataLoader worker (pid {worker.pid}) is killed by signal: {name}{_SIGNAL_HINTS.get(name, '')}"


def describe_lost_batch(wrapper: Any) -> str:
    # "0 items of ancdata" is multiprocessing's way of saying so.
    out_of_files = "ancdata" in wrapper.exc_msg or "Too many open files" in wrapper.exc_msg
    hint = ": too many open files (see `ulimit -n`)" if out_of_files else ""
    return f"DataLoader could not receive a batch{hint}.\nOriginal {wrapper.exc_msg}"
