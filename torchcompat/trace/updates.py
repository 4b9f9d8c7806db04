"""What one step does to its parameters, taken together."""

import math
from numbers import Real
from typing import Any, Dict, List, Optional, Sequence

import torch

from torchcompat.trace import summaries
from torchcompat.trace.models import is_ready


class Update:
    def __init__(self, parameters: Sequence[Any]) -> None:
        self.before = [(parameter, parameter.detach().clone()) for parameter in parameters if is_ready(parameter)]
        self.measure_gradients()

    def measure_gradients(self) -> None:
        """Before the step, as old optimizers add the weight decay to the gradient in place."""
        self._gradients = [0.0 if each.grad is None else summaries.norm(each.grad) for each, _ in self.before]

    def norms(self) -> List[Any]:
        """Of each parameter's gradient, change and new value."""
        return [
            [gradient, summaries.norm(_change(parameter.detach(), before)), summaries.norm(parameter)]
            for gradient, (parameter, before) in zip(self._gradients, self.before)
        ]


def _change(now: Any, before: Any) -> Any:
    is_alike = (now.shape, now.dtype, now.device) == (before.shape, before.dtype, before.device)
    return now - before if is_alike else now  # a step may grow or prune a parameter


def totals(norms: List[List[float]]) -> Dict[str, Any]:
    """From what `Update.norms` gave, once it is fetched."""
    keys = ("gradient_norm", "update_norm", "parameter_norm")
    found = {key: math.sqrt(sum(row[column] * row[column] for row in norms)) for column, key in enumerate(keys)}
    return {**found, "moved_idle": sum(change > 0 and gradient == 0 for gradient, change, _ in norms)}


def parameters_of(optimizer: Any) -> List[Any]:
    return [parameter for group in optimizer.param_groups for parameter in group["params"]]


def rates_of(optimizer: Any) -> List[Any]:
    return [_rate(group.get("lr")) for group in optimizer.param_groups]


def _rate(rate: Any) -> Optional[Any]:
    """None for a rate that is no number. A function is not called, since that could move its schedule on."""
    if isinstance(rate, torch.Tensor):
        return summaries.total([rate])
    return float(rate) if isinstance(rate, Real) else None
