"""What `verify` asks of a traced run beyond the options of `run`."""

import json
import os
import sys
import time
from typing import Any, Callable, Dict, NamedTuple, Optional

_VARIABLE = "TORCHCOMPAT_PROBE"
_CLOCKS = ("time", "perf_counter", "monotonic", "process_time", "clock")
_JUMP = 1.37  # seconds


class Probe(NamedTuple):
    """A run with one records every detail of every step, and sees no GPU."""

    passes: Optional[int] = None  # stop after exactly so many forward passes
    seconds: Optional[float] = None  # stop once the work has taken about so long
    counts_passes: bool = False  # whether --steps counts forward passes in a run that only infers
    nudge: int = 0  # units in the last place by which each weight is moved, and if more than one, each result too

    def environment(self) -> Dict[str, str]:
        return {_VARIABLE: json.dumps(self._asdict()), "CUDA_VISIBLE_DEVICES": ""}


def inherited() -> Optional[Probe]:
    return Probe(**json.loads(os.environ[_VARIABLE])) if _VARIABLE in os.environ else None


def hide_gpus(torch: Any) -> None:
    """The variable is not enough: many scripts set it themselves, and Apple's GPUs don't heed it."""
    apple = getattr(torch.backends, "mps", None)
    if apple is not None and apple.is_available():
        apple.is_available = lambda: False
    if torch.version.cuda:
        torch._C._cuda_getDeviceCount()  # the driver reads the variable once, so let that be now


def nudge(parameter: Any, units: int) -> None:
    """Move each weight up or down. Equal weights stay equal and whole ones whole, as they do under rounding."""
    _move(parameter.data, units, most=1)


def nudge_result(tensor: Any, units: int) -> None:
    """The same for what a model has computed. Much of that, such as a pixel's place, hardly follows the weights.

    It moves only towards zero, so that a probability stays one.
    """
    owner = tensor if tensor._base is None else tensor._base  # which may be a parameter, or data
    if owner.grad_fn is not None and not tensor.is_sparse and tensor.is_contiguous():
        _move(tensor.data, units, most=0)


def _move(values: Any, units: int, most: int) -> None:
    if str(values.dtype) in ("torch.float32", "torch.float64") and not values.is_sparse:
        wide = values.double()
        signs = ((wide.abs() * 1e9).sin() * units).sign().clamp(max=most) * (wide != wide.round()).double()
        moved = wide * (1 + signs * abs(units) * (2.0**-23 if values.element_size() == 4 else 2.0**-52))
        values.copy_(moved)


def hurry_clocks() -> None:
    """Make each duration that the project prints come out differently, so that none is taken for a result."""
    for name in _CLOCKS:
        if hasattr(time, name):
            setattr(time, name, _Clock(getattr(time, name)))


class _Clock:
    def __init__(self, read: Callable[[], float]) -> None:
        self._read = read
        self._lead = 0.0

    def __call__(self) -> float:
        caller = sys._getframe(1)
        is_library = caller.f_code.co_filename.startswith((sys.prefix, sys.base_prefix))
        if is_library or str(caller.f_globals.get("__name__")).startswith("torchcompat."):
            return self._read()  # their timeouts must hold
        self._lead += _JUMP
        return self._read() + self._lead
