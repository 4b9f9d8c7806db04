"""Wrappers that give torch's own schedulers what they had in some release from 1.1 on."""

import abc
import bisect
import inspect
import math
import warnings
from collections import Counter
from typing import Any, Callable, List, Optional

from torch.optim import lr_scheduler

from torchcompat import effects
from torchcompat.legacy.schedulers import had_the_old_base

Rates = Callable[[Any], List[float]]


class _LRScheduler(lr_scheduler._LRScheduler, metaclass=abc.ABCMeta):
    """The installed torch's base class, of which its own schedulers count as subclasses again."""

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return True if cls is _LRScheduler and had_the_old_base(other) else NotImplemented


def closed_form(original: Rates, self: Any) -> List[float]:
    """`get_lr` of 1.2 and 1.3, which went by the epoch alone."""
    if isinstance(self, lr_scheduler.MultiStepLR):  # 1.4's own closed form miscounts the milestones
        decays = sum(count for milestone, count in Counter(self.milestones).items() if milestone <= self.last_epoch)
        rates = [rate * self.gamma**decays for rate in self.base_lrs]
    else:
        rates = self._get_closed_form_lr()
    return _instead_of(original, self, rates, "scheduler-closed-form")


def miscounted_milestones(original: Rates, self: Any) -> List[float]:
    """`MultiStepLR.step(epoch)` of 1.4, which searched its `Counter` of milestones as if that were a list."""
    decays = bisect.bisect_right(self.milestones, self.last_epoch)
    rates = [rate * self.gamma**decays for rate in self.base_lrs]
    if rates != original(self):
        effects.note("multistep-epoch")
        effects.warn_inexact(
            "torch 1.4's MultiStepLR.step(epoch) ignored the milestones' epochs, and so does this run. "
            "If the code was not run on 1.4, pass --without multistep-epoch"
        )
    return rates


def chained(original: Rates, self: Any) -> List[float]:
    """`get_lr` of 1.1, which went by the optimizer's present rate even after `step(epoch)`."""
    rates = [_next_rate(self, group["lr"], base) for group, base in zip(self.optimizer.param_groups, self.base_lrs)]
    return _instead_of(original, self, rates, "scheduler-chained")


def _next_rate(scheduler: Any, rate: float, base: float) -> Any:
    epoch = scheduler.last_epoch
    if isinstance(scheduler, lr_scheduler.StepLR):
        return rate * scheduler.gamma if epoch != 0 and epoch % scheduler.step_size == 0 else rate
    if isinstance(scheduler, lr_scheduler.MultiStepLR):
        return rate * scheduler.gamma ** Counter(scheduler.milestones)[epoch]
    if epoch == 0:
        return base
    if isinstance(scheduler, lr_scheduler.ExponentialLR):
        return rate * scheduler.gamma
    floor, half_period = scheduler.eta_min, scheduler.T_max
    before, now = (1 + math.cos(math.pi * at / half_period) for at in (epoch - 1, epoch))
    if (epoch - 1) % (2 * half_period) == half_period:  # no ratio leads up from the floor
        return rate + (base - floor) * now / 2
    return floor + (rate - floor) * now / before


def _instead_of(original: Rates, scheduler: Any, rates: List[float], break_id: str) -> List[float]:
    if getattr(scheduler, "_get_lr_called_within_step", True):
        today = original(scheduler)
    else:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # advice against `get_lr`, which was the right call then
            today = original(scheduler)
    if not all(math.isclose(then, now, abs_tol=1e-15) for then, now in zip(rates, today)):
        effects.note(break_id)
    return rates


def resume_at_epoch(
    original: Callable[..., None], self: Any, optimizer: Any, last_epoch: int = -1, *args: Any, **kwargs: Any
) -> None:
    """The base class's `__init__` of 1.1 to 1.3, which stayed at the `last_epoch` that it was given."""
    if last_epoch == -1:
        return original(self, optimizer, last_epoch, *args, **kwargs)
    effects.note("scheduler-resume-epoch")
    if not isinstance(self, lr_scheduler.CosineAnnealingWarmRestarts):
        return original(self, optimizer, last_epoch - 1, *args, **kwargs)
    original(self, optimizer, -1, *args, **kwargs)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # this step is ours, so its order is no fault of the project's
        self.step(last_epoch)
    self.T_cur = last_epoch
    return None


def resume_torch_class_at_epoch(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    """The same for `LRScheduler`, the base from 2.0 on. Subclasses of the old base have been seen to already."""
    if isinstance(self, lr_scheduler._LRScheduler):
        return original(self, *args, **kwargs)
    return resume_at_epoch(original, self, *args, **kwargs)


def restarts_from_minus_one(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    """`CosineAnnealingWarmRestarts.__init__` of 1.1, after which the first `step()` began the first cycle."""
    original(self, *args, **kwargs)
    if kwargs.get("last_epoch", args[4] if len(args) > 4 else -1) == -1:
        self.T_cur = -1
        effects.note("warm-restarts-numbering")


def init_two_phases(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    """`OneCycleLR.__init__` before `three_phase` took the place of `last_epoch`."""
    if len(args) > 12 and not isinstance(args[12], bool):
        effects.note("one-cycle-arguments")
        args = (*args[:12], False, *args[12:])
    original(self, *args, **kwargs)


def accept_verbose(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    """An `__init__` that takes `verbose`, by name or as the last argument."""
    parameters = inspect.signature(original).parameters.values()
    places = sum(parameter.kind is parameter.POSITIONAL_OR_KEYWORD for parameter in parameters) - 1
    if "verbose" in kwargs:
        verbose = kwargs.pop("verbose")
    elif len(args) == places + 1:
        args, verbose = args[:-1], args[-1]
    else:
        return original(self, *args, **kwargs)
    effects.note("scheduler-verbose")
    self.verbose = verbose  # a subclass may read it in its first step
    return original(self, *args, **kwargs)


def print_lr(original: None, self: Any, is_verbose: bool, group: Any, lr: float, epoch: Optional[float] = None) -> None:
    """What a subclass with a `step` of its own called to announce a rate."""
    effects.note("scheduler-verbose")
    if is_verbose:
        print(f"{'' if epoch is None else f'Epoch {epoch}: '}learning rate of group {group} is now {lr:.4e}")
