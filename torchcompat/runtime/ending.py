"""The end of a run, whether Python exits or is told to stop, as by a cluster's time limit."""

import _thread
import atexit
import contextlib
import faulthandler
import functools
import os
import signal
import warnings
from typing import Any, Callable, Dict, List, NoReturn

# Python runs a signal's handler only between calls into C, and one of those can last for hours. So `faulthandler`,
# which acts at once, also tells this shell. If we are still alive a second later, it wakes a thread that ends the run.
# If the call holds the GIL too, the shell kills us. It is no child of ours, for which `os.wait()` would wait, and its
# `echo` fails once we have ended.
_WATCHDOG = """
exec 2>/dev/null 3</dev/fd/{signals} </dev/null >/dev/fd/{wake}; cd /; trap '' HUP INT QUIT TERM
(read line <&3 && sleep 1 && echo && sleep 4 && echo && kill -KILL {process}) &
"""

_set_handler, _get_handler, _system = signal.signal, signal.getsignal, os.system
_callbacks: List[Callable[[], object]] = []
_caught: List[int] = []
_watchdog_pipes: List[int] = []  # to it, and from it
_masks: Dict[int, Any] = {}  # of each thread that is forking
_dying = _thread.allocate_lock()


def at_end(callback: Callable[[], object]) -> None:
    """Call this once as the process ends; the last to be added comes first. Forks don't inherit it."""
    if not _callbacks:
        atexit.register(run_callbacks)
    _callbacks.append(functools.partial(_call_in_process, os.getpid(), callback))


def run_callbacks() -> None:
    while _callbacks:
        _callbacks.pop()()


def _call_in_process(process: int, callback: Callable[[], object]) -> None:
    if os.getpid() == process:
        callback()


def catch_termination() -> None:
    """Run the callbacks also when SIGTERM or SIGHUP would have ended the process on the spot."""
    if os.name != "posix":
        return
    # A container's first process would adopt the watchdog. Plain Python ignores these signals there.
    if os.getpid() != 1:
        _start_watchdog()
    with contextlib.suppress(ValueError):  # `install` was called in a thread
        for number in (signal.SIGTERM, signal.SIGHUP):
            if _get_handler(number) == signal.SIG_DFL:
                _set_handler(number, _on_signal)
                _caught.append(number)
                _watch(number)
    os.register_at_fork(before=_hold_signals, after_in_parent=_release_signals, after_in_child=_restore_defaults)


def set_handler(signalnum: Any, handler: Any) -> Any:
    """`signal.signal`, to which our handler is the default."""
    if signalnum not in _caught:
        return _set_handler(signalnum, handler)
    _set_handler(signalnum, _get_handler(signalnum))  # outside the main thread it raises, and changes nothing
    faulthandler.unregister(signalnum)
    previous = _set_handler(signalnum, _on_signal if handler is signal.SIG_DFL else handler)
    if handler is signal.SIG_DFL:
        _watch(signalnum)
    return signal.SIG_DFL if previous is _on_signal else previous


def get_handler(signalnum: Any) -> Any:
    """`signal.getsignal`, likewise."""
    handler = _get_handler(signalnum)
    return signal.SIG_DFL if handler is _on_signal else handler


def die_of(number: int) -> NoReturn:
    """Run the callbacks, and end as this signal ends a process."""
    try:
        # The signal may come twice, and torch raises in its handler of SIGCHLD when a loader's workers get it too.
        for other in (signal.SIGCHLD, *_caught):
            _set_handler(other, lambda *_: None)
        with _dying:
            run_callbacks()
    finally:
        if number != signal.SIGKILL:
            _set_handler(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
        os.kill(os.getpid(), number)
        os._exit(128 + number)  # a container's first process survives its own signal


def _on_signal(number: int, frame: Any) -> None:
    die_of(number)


def _start_watchdog() -> None:
    (its_input, to_watchdog), (from_watchdog, its_output) = os.pipe(), os.pipe()
    for descriptor in (its_input, its_output):
        os.set_inheritable(descriptor, True)
    _system(_WATCHDOG.format(signals=its_input, wake=its_output, process=os.getpid()))
    for descriptor in (its_input, its_output):
        os.close(descriptor)
    os.set_blocking(to_watchdog, False)
    _watchdog_pipes[:] = to_watchdog, from_watchdog
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, range(1, 32))  # the thread inherits this, and gets no signal
    with contextlib.suppress(RuntimeError):  # no more threads are allowed
        _thread.start_new_thread(_die_when_woken, (from_watchdog,))
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    warnings.filterwarnings("ignore", r"This process .* is multi-threaded", DeprecationWarning)  # at each fork


def _watch(number: int) -> None:
    if _watchdog_pipes:
        faulthandler.register(number, _watchdog_pipes[0], all_threads=False, chain=True)


def _die_when_woken(from_watchdog: int) -> None:
    with contextlib.suppress(OSError):
        if os.read(from_watchdog, 1) and _dying.acquire(blocking=False):
            try:
                run_callbacks()
            finally:
                import ctypes

                ctypes.pythonapi.PyOS_setsig(signal.SIGTERM, None)  # `signal.signal` works only in the main thread
                os.kill(os.getpid(), signal.SIGTERM)


def _hold_signals() -> None:
    """A fork forgets a signal that reaches our handler before it is set up, and `terminate(); join()` would hang."""
    _masks[_thread.get_ident()] = signal.pthread_sigmask(signal.SIG_BLOCK, _caught)


def _release_signals() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, _masks.pop(_thread.get_ident()))


def _restore_defaults() -> None:
    while _caught:
        number = _caught.pop()
        if _get_handler(number) is _on_signal:
            faulthandler.unregister(number)
            _set_handler(number, signal.SIG_DFL)
    while _watchdog_pipes:
        with contextlib.suppress(OSError):
            os.close(_watchdog_pipes.pop())
    _release_signals()
