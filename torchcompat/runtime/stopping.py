"""Stopping a run at an error of ours that the old libraries would not have raised.

Raising it is not enough. `except: start from scratch`, a `finally` that saves, an exit handler or the next line of a
shell script would go on, and overwrite the checkpoint that could not be read. So none of the project's code runs
again: this process and those above it, up to the *leader*, end at once. The leader is the run's first process, or a
notebook's kernel. A kernel, a prompt or pytest holds other work, and stays alive; only the running code is abandoned.
"""

import contextlib
import gc
import io
import os
import signal
import sys
import time
from itertools import islice, takewhile
from types import FrameType
from typing import Any, Callable, List, NoReturn, Optional

from torchcompat import context, frames
from torchcompat.errors import Refusal, UsageError
from torchcompat.folders import is_installed, relative
from torchcompat.runtime import ending
from torchcompat.runtime.shims import catching

_LEADER = "TORCHCOMPAT_LEADER"
# Hardly any program uses this signal, so it ends a shell too. On Windows the number is the exit code.
_STOP: int = getattr(signal, "SIGVTALRM", 1)
_REMINDER: int = getattr(signal, "SIGURG", 0)  # which a program ignores unless it has a handler
_HOSTS = ("ipykernel.", "IPython.terminal.interactiveshell", "_pytest.", "_pyrepl.")
_SAVING = ("save", "savez", "savez_compressed", "dump")


def install(leader: int, show: Callable[..., Any] = sys.__excepthook__) -> None:
    """`leader` counts unless a process above has named one. `show` is called like `sys.excepthook`."""
    os.environ.setdefault(_LEADER, str(leader))
    stopper = _Stopper(show)
    context.current.stop = stopper.stop
    if os.name == "posix":
        with contextlib.suppress(ValueError):  # not the main thread
            signal.signal(_STOP, stopper.on_signal)
            signal.signal(_REMINDER, _raise_if_abandoned)


def become_leader() -> None:
    os.environ[_LEADER] = str(os.getpid())


class _Stopper:
    def __init__(self, show: Callable[..., Any]) -> None:
        self._show = show
        self._process = os.getpid()
        self._is_stopping = False

    def stop(self, error: Exception) -> None:
        """If this returns, the caller raises the error."""
        if isinstance(error, Refusal) and catching.is_retried():
            return
        if _is_interactive():
            import threading

            if threading.current_thread() is not threading.main_thread():
                sys.__excepthook__(type(error), error, None)
                if os.name == "posix":
                    signal.pthread_kill(threading.main_thread().ident or 0, _STOP)
            _abandon(error, sys._getframe())
            return
        self._is_stopping = True
        try:
            if isinstance(error, UsageError):
                print(f"torchcompat: {error}", file=sys.__stderr__, flush=True)
            else:
                frame = frames.caller(lambda frame: not is_installed(frame.f_code.co_filename))
                place = f" at {relative(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else ""
                error.__suppress_context__ = True
                with contextlib.redirect_stderr(sys.__stderr__):
                    self._show(type(error), error.with_traceback(None), None)
                    print(f"torchcompat: stopped{place}, before the script could overwrite anything", file=sys.stderr)
            _stop_ancestors()
        finally:
            self._exit(2 if isinstance(error, UsageError) else 1)

    def on_signal(self, number: int, frame: Optional[FrameType]) -> None:
        if self._is_stopping:  # several workers may refuse at once
            return
        if _is_interactive():
            error = Refusal("torchcompat stopped a worker or a thread of this code; its message is above")
            if _abandon(error, frame):
                raise error
            return
        self._is_stopping = True
        saving = [each for each in frames.outward(frame) if _is_saving(each)]
        if not saving:
            self._exit(1)

        def exit_on_return(frame: FrameType, event: str, argument: Any) -> Any:
            return self._exit(1) if event == "return" else exit_on_return

        # A file must not be left half written. torch's handler of SIGCHLD raises when a loader's worker ends.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        sys.settrace(_trace_nothing)
        saving[-1].f_trace = exit_on_return

    def _exit(self, code: int) -> NoReturn:
        try:
            own_stack = set(frames.outward(sys._getframe()))
            while any(_is_saving(frame) for frame in _all_frames() if frame not in own_stack):
                time.sleep(0.01)
            if os.getpid() == self._process:  # a fork would write its parent's buffers a second time
                _flush_files()
            for worker in getattr(sys.modules.get("multiprocessing.process"), "active_children", list)():
                with contextlib.suppress(OSError):
                    os.kill(worker.pid, _STOP)
            ending.run_callbacks()
        finally:
            for stream in (sys.stdout, sys.stderr):
                with contextlib.suppress(Exception):
                    stream.flush()
            os._exit(code)


def _all_frames() -> List[FrameType]:
    return [frame for innermost in sys._current_frames().values() for frame in frames.outward(innermost)]


def _is_saving(frame: FrameType) -> bool:
    return frame.f_code.co_name in _SAVING and is_installed(frame.f_code.co_filename)


def _flush_files() -> None:
    """What the script has already written to its logs."""
    for each in gc.get_objects():
        if type(each) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with contextlib.suppress(Exception):
                if each.seekable():  # a pipe could block
                    each.flush()


# Other processes


def _stop_ancestors() -> None:
    """From the top down, so that none sees its child fail and carries on."""
    leader, chain = os.environ.get(_LEADER), [os.getpid()]
    while chain[-1] and str(chain[-1]) != leader:
        chain.append(_parent(chain[-1]))
    if chain[-1] and chain[1:]:  # else the leader has ended, or is on another machine
        for process in reversed(chain[1:]):
            with contextlib.suppress(OSError):
                os.kill(process, _STOP)
        # Their handlers must run before they see this process end. A signal that comes just before a wait for a lock
        # does not interrupt it, and an error raised inside a `__del__` is dropped, so the leader is reminded.
        for _ in range(2):
            time.sleep(0.5)
            if _REMINDER:
                with contextlib.suppress(OSError):
                    os.kill(chain[-1], _REMINDER)


def _parent(process: int) -> int:
    """0 if it is unknown, or only provides the terminal, as Jupyter's server may."""
    try:
        parent, terminal = _status(process)
        return parent if terminal in (0, _status(parent)[1]) else 0
    except OSError:  # there is no /proc
        return os.getppid() if process == os.getpid() else 0


def _status(process: int) -> List[int]:
    with open(f"/proc/{process}/stat", "rb") as file:
        fields = file.read().rpartition(b")")[2].split()
    return [int(fields[1]), int(fields[4])]


# Kernels, prompts and test runners


def _is_interactive() -> bool:
    return os.environ.get(_LEADER) == str(os.getpid()) and any(
        _is_host(frame) or (frame.f_code.co_filename.startswith("<stdin") and hasattr(sys, "ps1"))
        for frame in _all_frames()
    )


def _is_host(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(_HOSTS)


def _abandon(error: Exception, innermost: Optional[FrameType]) -> bool:
    """Make each frame of the user's raise `error` again in place of its next line. False if there is none."""
    project, trapped = context.current.project, False
    for frame in takewhile(lambda frame: not _is_host(frame), frames.outward(innermost)):
        if not is_installed(frame.f_code.co_filename) or (project and project.contains(frame.f_code.co_filename)):
            _Trap(frame, error)
            trapped = True
    return trapped


def _raise_if_abandoned(number: int, innermost: Optional[FrameType]) -> None:
    for frame in frames.outward(innermost):
        if isinstance(frame.f_trace, _Trap):
            raise frame.f_trace.error


class _Trap:
    """A trace function that raises. Python then drops it and turns tracing off, so `__del__` sets a new one."""

    def __init__(self, frame: FrameType, error: Exception) -> None:
        self.error = error
        self._sprung_in: Optional[FrameType] = None
        self._is_last = False
        sys.settrace(_trace_nothing)
        frame.f_trace = self

    def __call__(self, frame: FrameType, event: str, argument: Any) -> "_Trap":
        if event == "exception" or (event == "line" and _is_leaving_with(frame)):
            return self
        self._sprung_in, self._is_last = frame, event == "return"
        error = self.error
        del self  # the traceback holds this frame
        raise error

    def __del__(self) -> None:
        if self._sprung_in:
            sys.settrace(_trace_nothing)
            if not self._is_last:
                _Trap(self._sprung_in, self.error)


def _is_leaving_with(frame: FrameType) -> bool:
    """Files must still be closed, and `torch.no_grad()` undone."""
    import dis

    coming = (each.opname for each in dis.get_instructions(frame.f_code) if each.offset >= frame.f_lasti)
    return any(name.startswith("WITH_") for name in islice(coming, 2))


def _trace_nothing(frame: FrameType, event: str, argument: Any) -> None:
    """A frame's own trace function is called only while the thread has one."""
