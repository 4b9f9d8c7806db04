"""`ReduceLROnPlateau` as it was up to torch 1.3: it counts from -1, and `verbose` is its fifth argument."""

import weakref
from typing import Any, Callable

from torch.optim import Optimizer, lr_scheduler

from torchcompat import effects

# Kept apart from the schedulers, whose attributes all go into their state dicts.
renumbered: "weakref.WeakSet[Any]" = weakref.WeakSet()

_AFTER_VERBOSE = ("threshold", "threshold_mode", "cooldown", "min_lr", "eps")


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
        options = dict(zip(_AFTER_VERBOSE, (threshold, threshold_mode, cooldown, min_lr, eps)))
        super().__init__(optimizer, mode, factor, patience, **options)
        self.verbose = verbose  # read by the releases that still print
        self.last_epoch = -1

    if hasattr(lr_scheduler.ReduceLROnPlateau, "_is_better"):
        is_better = lr_scheduler.ReduceLROnPlateau._is_better


def is_better(original: Any, self: Any, a: float, best: float) -> Any:
    if original:
        return original(self, a, best)
    effects.note("plateau-is-better")
    return self._is_better(a, best)


def count_from_minus_one(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    original(self, *args, **kwargs)
    self.last_epoch = -1
    renumbered.add(self)
    effects.note("plateau-numbering")


def verbose_fifth(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    # A float in fifth place is a threshold, whatever release the project names.
    if len(args) < 5 or isinstance(args[4], float) or len(args) > 5 + len(_AFTER_VERBOSE):
        return original(self, *args, **kwargs)
    effects.note("plateau-verbose-position")
    return original(self, *args[:4], verbose=args[4], **dict(zip(_AFTER_VERBOSE, args[5:])), **kwargs)
