"""Making every duration, date and measure of memory come out differently, so that none is taken for a result."""

import functools
import gc
import sys
import time
from types import FrameType
from typing import Any, Callable, Dict, List

from torchcompat import frames
from torchcompat._typing import WhenImported
from torchcompat.trace.probing.patching import is_installed, is_ours_or_pythons, wrap

_CLOCKS = ("time", "perf_counter", "monotonic", "process_time", "clock")
# Seconds that a clock gains at each reading. A library's must not trip its timeouts.
_SCRIPTS_JUMP, _LIBRARYS_JUMP = 3671.37, 0.037
_LATER = 397 * 86400 + 7 * 3600 + 1830  # seconds; it changes each field of a date
_BALLAST = 160_000_000  # bytes
_ballast: List[bytes] = []


def skew(when_imported: WhenImported) -> None:
    leads: Dict[float, float] = {}

    def lead(caller: FrameType) -> float:
        package = frames.package_of(caller)
        if package == "logging":
            return _LATER
        if is_ours_or_pythons(caller) or package == "torch":
            return 0
        jump = _LIBRARYS_JUMP if is_installed(caller) else _SCRIPTS_JUMP
        leads[jump] = leads.get(jump, 0) + jump
        return leads[jump]

    for name in _CLOCKS:
        for clock, unit in ((name, 1.0), (f"{name}_ns", 10**9)):
            if hasattr(time, clock):
                setattr(time, clock, functools.partial(_read, getattr(time, clock), unit, lead))
    now, to_date = time.time(), time.localtime
    for name in ("localtime", "gmtime", "ctime"):
        setattr(time, name, functools.partial(_by_default, getattr(time, name), 0, now + _LATER))
    for name, position in (("asctime", 0), ("strftime", 1)):
        setattr(time, name, functools.partial(_by_default, getattr(time, name), position, to_date(now + _LATER)))
    when_imported("datetime", functools.partial(_skew_datetime, lead))
    for module, name in (("resource", "getrusage"), ("psutil", "Process"), ("psutil", "virtual_memory")):
        when_imported(module, functools.partial(_fill_memory_before, name))


def _read(clock: Callable[[], Any], unit: float, lead: Callable[[FrameType], float]) -> Any:
    return clock() + type(unit)(lead(sys._getframe(1)) * unit)


def _by_default(function: Callable[..., Any], position: int, default: Any, *args: Any) -> Any:
    is_given = len(args) > position and args[position] is not None
    return function(*args) if is_given else function(*args[:position], default)


def _skew_datetime(lead: Callable[[FrameType], float], datetime: Any) -> None:
    """In the class's own dictionary: it is read-only, and a subclass in its place would not pickle."""
    import ctypes

    def skewed(original: Any) -> Any:
        def now(cls: Any, *args: Any, **kwargs: Any) -> Any:
            caller = sys._getframe(1)
            seconds = lead(caller) + _LATER * (not (is_installed(caller) or is_ours_or_pythons(caller)))
            return original.__get__(None, cls)(*args, **kwargs) + datetime.timedelta(seconds=seconds)

        return classmethod(now)

    (members,) = gc.get_referents(vars(datetime.datetime))
    members.update({name: skewed(members[name]) for name in ("now", "utcnow") if name in members})
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime.datetime))


def _fill_memory_before(name: str, module: Any) -> None:
    def measure(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        _ballast[:] = _ballast or [b"." * _BALLAST]
        return original(*args, **kwargs)

    found = getattr(module, name, None)
    owner, name = (found, "__init__") if isinstance(found, type) else (module, name)
    wrap(owner, name, measure)
