"""The schedulers of torch 1.0: the first `step()` begins epoch 0, and the rate depends on the epoch alone."""

import abc
import math
from collections import Counter
from types import FunctionType
from typing import Any, Callable, Dict, Iterable, List, Optional, Sequence, Union

from torch.optim import Optimizer, lr_scheduler

# torch 2.0 made the base class public, and kept the old name for a subclass that its own schedulers don't use.
TorchScheduler: Any = getattr(lr_scheduler, "LRScheduler", lr_scheduler._LRScheduler)

Factor = Callable[[Any], float]


def had_the_old_base(cls: type) -> bool:
    """Old code tests against `_LRScheduler` to tell a plateau scheduler from all the rest, torch's own included."""
    return issubclass(cls, TorchScheduler) and not issubclass(cls, lr_scheduler.ReduceLROnPlateau)


class _LRScheduler(lr_scheduler._LRScheduler, metaclass=abc.ABCMeta):
    """The base for schedulers that count from -1. A subclass defines `get_lr`."""

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        if not isinstance(optimizer, Optimizer):
            raise TypeError(f"{type(optimizer).__name__} is not an Optimizer")
        for index, group in enumerate(optimizer.param_groups):
            if last_epoch == -1:
                group.setdefault("initial_lr", group["lr"])
            elif "initial_lr" not in group:
                raise KeyError(
                    f"param_groups[{index}] has no 'initial_lr': load the optimizer's state before "
                    f"resuming with last_epoch={last_epoch}"
                )
        self.optimizer = optimizer
        self.base_lrs: List[float] = [group["initial_lr"] for group in optimizer.param_groups]
        # The coming epoch's rate applies at once, but that epoch has not begun.
        self.step(last_epoch + 1)
        self.last_epoch: float = last_epoch

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return True if cls is _LRScheduler and had_the_old_base(other) else NotImplemented

    def get_lr(self) -> List[float]:
        """Each group's rate in epoch `last_epoch`. Asking changes nothing."""
        raise NotImplementedError

    def get_last_lr(self) -> List[float]:
        """Each group's rate now. torch 1.0 had no such method, but today's libraries call it."""
        return [group["lr"] for group in self.optimizer.param_groups]

    def step(self, epoch: Optional[float] = None) -> None:
        """Begin the next epoch, or the given one."""
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        for group, rate in zip(self.optimizer.param_groups, self.get_lr()):
            group["lr"] = rate

    def state_dict(self) -> Dict[str, Any]:
        state = dict(vars(self))
        state.pop("optimizer", None)
        return state

    def load_state_dict(self, state_dict: Dict[str, Any]) -> None:
        self.__dict__.update(state_dict)


class StepLR(_LRScheduler):
    """Multiplies the rate by `gamma` every `step_size` epochs."""

    def __init__(self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1) -> None:
        self.step_size = step_size
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> List[float]:
        decays = self.last_epoch // self.step_size
        return [rate * self.gamma**decays for rate in self.base_lrs]


class MultiStepLR(_LRScheduler):
    """Multiplies the rate by `gamma` at each milestone."""

    def __init__(
        self, optimizer: Optimizer, milestones: Iterable[int], gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.milestones = list(milestones)
        if self.milestones != sorted(self.milestones):
            raise ValueError(f"milestones must be in increasing order, not {self.milestones}")
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> List[float]:
        decays = sum(1 for milestone in self.milestones if milestone <= self.last_epoch)
        return [rate * self.gamma**decays for rate in self.base_lrs]

    def load_state_dict(self, state_dict: Dict[str, Any]) -> None:
        super().load_state_dict(state_dict)
        saved: Iterable[int] = self.milestones
        if isinstance(saved, Counter):  # as later releases save them
            self.milestones = sorted(saved.elements())


class ExponentialLR(_LRScheduler):
    """Multiplies the rate by `gamma` every epoch."""

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> List[float]:
        return [rate * self.gamma**self.last_epoch for rate in self.base_lrs]


class CosineAnnealingLR(_LRScheduler):
    """Follows a cosine from the initial rate down to `eta_min` at epoch `T_max`."""

    def __init__(self, optimizer: Optimizer, T_max: int, eta_min: float = 0, last_epoch: int = -1) -> None:
        self.T_max = T_max
        self.eta_min = eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> List[float]:
        height = (1 + math.cos(math.pi * self.last_epoch / self.T_max)) / 2
        return [self.eta_min + height * (rate - self.eta_min) for rate in self.base_lrs]


class LambdaLR(_LRScheduler):
    """Scales the initial rate by a function of the epoch: one for all groups, or a list with one for each."""

    def __init__(self, optimizer: Optimizer, lr_lambda: Union[Factor, Sequence[Factor]], last_epoch: int = -1) -> None:
        groups = len(optimizer.param_groups)
        self.lr_lambdas = list(lr_lambda) if isinstance(lr_lambda, Sequence) else [lr_lambda] * groups
        if len(self.lr_lambdas) != groups:
            raise ValueError(f"lr_lambda has {len(self.lr_lambdas)} functions for {groups} parameter groups")
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> List[float]:
        return [rate * factor(self.last_epoch) for rate, factor in zip(self.base_lrs, self.lr_lambdas)]

    def state_dict(self) -> Dict[str, Any]:
        # A lambda can't be pickled, so only the attributes of callable objects are saved.
        saved = [None if isinstance(factor, FunctionType) else dict(vars(factor)) for factor in self.lr_lambdas]
        return {**super().state_dict(), "lr_lambdas": saved}

    def load_state_dict(self, state_dict: Dict[str, Any]) -> None:
        for factor, attributes in zip(self.lr_lambdas, state_dict["lr_lambdas"]):
            if attributes:
                vars(factor).update(attributes)
        super().load_state_dict({**state_dict, "lr_lambdas": self.lr_lambdas})
