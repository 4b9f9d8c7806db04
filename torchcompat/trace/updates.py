"""What one step does to its parameters, taken together."""

import math
from numbers import Real
from typing import Any, Dict, List, Optional, Sequence

import torch

from torchcompat.trace import summaries
from torchcompat.trace.models import is_ready


class UpdateMeter:
    def __init__(self, parameters: Sequence[Any]) -> None:
        self._parameters = list(filter(is_ready, parameters))
        self._before = [parameter.detach().clone() for parameter in self._parameters]
        self.measure_gradients()

    def measure_gradients(self) -> None:
        """Before the step, as old optimizers add the weight decay to the gradient in place."""
        self._gradients = summaries.norms([each.grad for each in self._parameters])

    def norms(self) -> List[Any]:
        """Of the parameters' gradients, changes and new values."""
        values = [each.detach() for each in self._parameters]
        changes = list(map(_change, values, self._before))
        return [self._gradients, summaries.norms(changes), summaries.norms(values)]


def _change(now: Any, before: Any) -> Any:
    is_alike = (now.shape, now.dtype, now.device) == (before.shape, before.dtype, before.device)
    return now - before if is_alike else now  # a step may grow or prune a parameter


def totals(norms: List[List[float]]) -> Dict[str, Any]:
    """From what `Update.norms` gave, once it is fetched."""
    gradients, changes, values = norms or ([], [], [])
    named = {"gradient_norm": gradients, "update_norm": changes, "parameter_norm": values}
    found = {key: math.sqrt(sum(norm * norm for norm in each)) for key, each in named.items()}
    return {**found, "moved_idle": sum(change > 0 and gradient == 0 for gradient, change in zip(gradients, changes))}


def parameters_of(optimizer: Any) -> List[Any]:
    return [parameter for group in optimizer.param_groups for parameter in group["params"]]


def rates_of(optimizer: Any) -> List[Any]:
    return [_rate(group.get("lr")) for group in optimizer.param_groups]


def _rate(rate: Any) -> Optional[Any]:
    """None for a rate that is no number. A function is not called, since that could move its schedule on."""
    if isinstance(rate, torch.Tensor):
        return summaries.total([rate])
    return float(rate) if isinstance(rate, Real) else None
