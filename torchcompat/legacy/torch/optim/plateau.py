"""Wrappers that give torch's own `ReduceLROnPlateau` its old count and arguments."""

from typing import Any, Callable

from torchcompat import effects
from torchcompat.legacy.plateau import AFTER_VERBOSE, renumbered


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
    if len(args) < 5 or isinstance(args[4], float) or len(args) > 5 + len(AFTER_VERBOSE):
        return original(self, *args, **kwargs)
    effects.note("plateau-verbose-position")
    return original(self, *args[:4], verbose=args[4], **dict(zip(AFTER_VERBOSE, args[5:])), **kwargs)
