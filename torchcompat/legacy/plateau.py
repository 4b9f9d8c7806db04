"""`ReduceLROnPlateau` as it was up to torch 1.3: it counts from -1, and `verbose` is its fifth argument."""

import weakref
from typing import Any

from torch.optim import Optimizer, lr_scheduler

AFTER_VERBOSE = ("threshold", "threshold_mode", "cooldown", "min_lr", "eps")

# Kept apart from the schedulers, whose attributes all go into their state dicts.
renumbered: "weakref.WeakSet[Any]" = weakref.WeakSet()


class ReduceLROnPlateau(lr_scheduler.ReduceLROnPlateau):
    """Multiplies the rate by `factor` once a metric has not improved for more than `patience` epochs."""

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        verbose: bool = False,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: Any = 0,
        eps: float = 1e-8,
    ) -> None:
        options = dict(zip(AFTER_VERBOSE, (threshold, threshold_mode, cooldown, min_lr, eps)))
        super().__init__(optimizer, mode, factor, patience, **options)
        self.verbose = verbose  # read by the releases that still print
        self.last_epoch = -1

    if hasattr(lr_scheduler.ReduceLROnPlateau, "_is_better"):
        is_better = lr_scheduler.ReduceLROnPlateau._is_better

    if not hasattr(lr_scheduler.ReduceLROnPlateau, "_cmp"):

        def _cmp(self, mode: str, threshold_mode: str, threshold: float, a: float, best: float) -> Any:
            """A scheduler that was pickled on torch 1.0 holds this method as its `is_better`."""
            return type(self).is_better(self, a, best)
