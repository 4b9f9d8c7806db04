"""When a run has gone far enough."""

import sys
import time
from typing import Any, Optional

from torchcompat.trace.probe import Probe

_LEAST_STEPS = 5
_MOST_IDLE_PASSES = 5000  # between two steps
_MOST_PASSES = 250_000  # whose trace still fits in memory
_WAIT_FOR_A_STEP = 60  # seconds of passes, in a script that has an optimizer


class Limit:
    """That of `--steps`, and those that `verify` adds for slow runs and for runs that take no step."""

    def __init__(self, steps: Optional[int], probe: Optional[Probe]) -> None:
        self.passes = 0
        self._steps, self._probe = steps, probe or Probe()
        self._has_stepped = False
        self._idle_passes = 0  # since the last step
        self._began: Optional[float] = None
        self._idle_since = 0.0

    def is_reached_by_step(self, number: int) -> bool:
        self._has_stepped, self._idle_passes = True, 0
        self._began = self._began or time.monotonic()
        if self._steps is not None and number >= self._steps:
            return True
        return number >= _LEAST_STEPS and self._has_taken(self._probe.seconds, self._began)

    def is_reached_by_pass(self, is_inference: bool, has_optimizer: bool) -> bool:
        self.passes += 1
        self._idle_passes += 1
        if self._idle_passes == 1:
            self._idle_since = time.monotonic()
            self._began = self._began or self._idle_since
        probe = self._probe
        if probe.passes:
            return self.passes >= probe.passes
        if probe.seconds and self._has_stepped:
            return self._has_taken(_WAIT_FOR_A_STEP, self._idle_since) or self._idle_passes >= _MOST_IDLE_PASSES
        if probe.inference_seconds:
            return self._has_taken(probe.inference_seconds, self._idle_since) or self.passes >= _MOST_PASSES
        if probe.counts_passes and is_inference and not self._has_stepped and self.passes >= (self._steps or 0):
            return not has_optimizer or self._has_taken(_WAIT_FOR_A_STEP, self._idle_since)
        return False

    def _has_taken(self, seconds: Optional[float], since: float) -> bool:
        if seconds is None or time.monotonic() - since < seconds:
            return False
        distributed: Any = sys.modules.get("torch.distributed")  # ranks must stop together, which clocks can't ensure
        return not (distributed and distributed.is_available() and distributed.is_initialized())
