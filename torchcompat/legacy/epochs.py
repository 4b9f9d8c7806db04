"""Epoch numbers that mean the same on every torch."""

from typing import Any, List, Sized

from torch.optim import lr_scheduler

from torchcompat.legacy import plateau, schedulers
from torchcompat.versions import at_least


def last_epoch(scheduler: Any) -> Any:
    """`scheduler.last_epoch` as torch 1.0 counted it: -1 at first, and 0 after the first `step()`.

    One of torch's own schedulers must have been built without `last_epoch` and advanced without an epoch argument.
    """
    ours = schedulers._LRScheduler in type(scheduler).__mro__ or isinstance(scheduler, plateau.ReduceLROnPlateau)
    if ours or scheduler in plateau.renumbered:
        return scheduler.last_epoch
    renumbered_in = "1.4" if isinstance(scheduler, lr_scheduler.ReduceLROnPlateau) else "1.1"
    return scheduler.last_epoch - 1 if at_least("torch", renumbered_in) else scheduler.last_epoch


def epoch_axis(log: Sized) -> List[int]:
    """1 to `len(log)`: the x axis for a log with one row an epoch, whatever a scheduler has counted."""
    return list(range(1, len(log) + 1))
