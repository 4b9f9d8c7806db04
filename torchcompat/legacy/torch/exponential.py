"""Exponential numbers on the CPU, each made from one uniform number of torch's generator."""

from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_readable
from torchcompat.legacy.torch.distributions import softmax_with_noise
from torchcompat.legacy.torch.random import in_memory_order, picking_by_keys


def _fill(tensor: Any, lambd: float, generator: Any) -> Any:
    places = in_memory_order(tensor)
    uniform = torch.empty(places.shape, dtype=torch.float64, device="cpu").uniform_(generator=generator)
    places.copy_(uniform.neg_().log1p_().div_(-lambd))
    return tensor


def exponential_(original: Function, tensor: Any, lambd: float = 1.0, *, generator: Any = None) -> Any:
    if not (is_readable(tensor) and tensor.is_floating_point() and lambd > 0):
        return original(tensor, lambd, generator=generator)
    effects.note("exponential-stream")
    return _fill(tensor, lambd, generator)


def rsample(original: Function, self: Any, sample_shape: Any = ()) -> Any:
    if not is_readable(self.rate):
        return original(self, sample_shape)
    effects.note("exponential-stream")
    return _fill(self.rate.new_empty(self._extended_shape(torch.Size(sample_shape))), 1.0, None) / self.rate


def gumbel_softmax(
    original: Function, logits: Any, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1
) -> Any:
    if not is_readable(logits):
        return original(logits, tau, hard, eps, dim)
    effects.note("exponential-stream")
    return softmax_with_noise(logits, -_fill(logits.new_empty(logits.shape), 1.0, None).log(), tau, hard, dim)


def _keys(weights: Any, generator: Any) -> Any:
    return weights / _fill(torch.empty_like(weights), 1.0, generator)


multinomial = picking_by_keys("multinomial-exponential", _keys)
