"""Layers and losses with their old defaults and arguments."""

from typing import Any, Callable

from torch.nn import init
from torch.nn.modules.batchnorm import _BatchNorm

from torchcompat import effects

Original = Callable[..., Any]


def reset_batch_norm(original: Original, self: Any) -> None:
    original(self)
    if self.affine:
        effects.note("batchnorm-init")
        init.uniform_(self.weight)


def reset_instance_norm(original: Original, self: Any) -> None:
    if isinstance(self, _BatchNorm):  # as it is up to torch 1.3, and then `original` draws the weight
        original(self)
    else:
        reset_batch_norm(original, self)
