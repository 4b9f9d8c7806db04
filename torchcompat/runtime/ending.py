"""The end of a run, whether Python exits or is told to stop, as by a cluster's time limit."""

import atexit
import contextlib
import functools
import os
import signal
from _thread import get_ident
from typing import Any, Callable, Dict, List, NoReturn, Set

_set_handler, _get_handler = signal.signal, signal.getsignal
_callbacks: List[Callable[[], object]] = []
_caught: Set[int] = set()
_masks: Dict[int, Any] = {}  # of each thread that is forking


def at_end(callback: Callable[[], object]) -> None:
    """Call this once as the process ends; the last to be added comes first. Forks don't inherit it."""
    if not _callbacks:
        atexit.register(_end)
    _callbacks.append(functools.partial(_call_in_process, os.getpid(), callback))


def catch_termination() -> None:
    """Run the callbacks also when SIGTERM or SIGHUP would have ended the process on the spot.

    To the script our handler reads as the default, since libraries look before they set their own, or chain to it.
    """
    if os.name != "posix":
        return
    with contextlib.suppress(ValueError):  # `install` was called in a thread
        for number in (signal.SIGTERM, signal.SIGHUP):
            if _get_handler(number) == signal.SIG_DFL:
                _set_handler(number, _on_signal)
                _caught.add(number)

    @functools.wraps(_set_handler)
    def set_handler(signalnum: Any, handler: Any) -> Any:
        is_ours = handler is signal.SIG_DFL and signalnum in _caught
        return _disguised(_set_handler(signalnum, _on_signal if is_ours else handler))

    @functools.wraps(_get_handler)
    def get_handler(signalnum: Any) -> Any:
        return _disguised(_get_handler(signalnum))

    vars(signal).update(signal=set_handler, getsignal=get_handler)
    os.register_at_fork(before=_hold_signals, after_in_parent=_release_signals, after_in_child=_restore_defaults)


def die_of(number: int) -> NoReturn:
    """Run the callbacks, and end as this signal ends a process."""
    try:
        # The signal may come twice, and torch raises in its handler of SIGCHLD when a loader's workers get it too.
        for other in (signal.SIGCHLD, *_caught):
            _set_handler(other, lambda *_: None)
        _end()
    finally:
        if number != signal.SIGKILL:
            _set_handler(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
        os.kill(os.getpid(), number)
        os._exit(128 + number)  # a container's first process survives its own signal


def _on_signal(number: int, frame: Any) -> None:
    die_of(number)


def _disguised(handler: Any) -> Any:
    return signal.SIG_DFL if handler is _on_signal else handler


def _end() -> None:
    while _callbacks:
        _callbacks.pop()()


def _call_in_process(process: int, callback: Callable[[], object]) -> None:
    if os.getpid() == process:
        callback()


def _hold_signals() -> None:
    """A fork forgets a signal that reaches our handler before it is set up, and `terminate(); join()` would hang."""
    _masks[get_ident()] = signal.pthread_sigmask(signal.SIG_BLOCK, _caught)


def _release_signals() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, _masks.pop(get_ident()))


def _restore_defaults() -> None:
    for number in _caught:
        if _get_handler(number) is _on_signal:
            _set_handler(number, signal.SIG_DFL)
    _caught.clear()
    _release_signals()
