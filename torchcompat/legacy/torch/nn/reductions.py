"""How the losses of torch 0.x paired their elements and reduced them."""

from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch.nn._layers import reduction_of


def _in_order(input: Any, target: Any) -> Any:
    if not (isinstance(input, torch.Tensor) and isinstance(target, torch.Tensor)) or input.shape == target.shape:
        return target
    if input.numel() != target.numel() or target.requires_grad:  # such a target was broadcast then too
        return target
    effects.note("loss-pairing")
    return target.reshape(input.shape)


def paired(original: Function, input: Any, target: Any, *args: Any, **kwargs: Any) -> Any:
    return original(input, _in_order(input, target), *args, **kwargs)


def paired_layer(original: Function, self: Any, input: Any, target: Any) -> Any:
    return original(self, input, _in_order(input, target))


@property  # type: ignore[misc]
def size_average(loss: Any) -> bool:
    return bool(loss.reduction != "sum")


@property  # type: ignore[misc]
def reduce(loss: Any) -> bool:
    return bool(loss.reduction != "none")


def set_reduction(original: Function, self: Any, name: str, value: Any) -> None:
    original(self, name, value)
    if name in ("size_average", "reduce") and isinstance(value, int) and "reduction" in vars(self):
        flags = {"size_average": self.reduction != "sum", "reduce": self.reduction != "none"}
        reduction = reduction_of(**{flag: vars(self).get(flag, default) for flag, default in flags.items()})
        if reduction != self.reduction:
            effects.note("loss-size-average")
            self.reduction = reduction


def multilabel(original: Function, input: Any, target: Any, weight: Any = None, *args: Any, **kwargs: Any) -> Any:
    reduction = reduction_of(*args, **kwargs)
    if reduction not in ("sum", "none"):
        return original(input, target, weight, *args, **kwargs)
    effects.note("multilabel-reduction")
    return torch.nn.functional.binary_cross_entropy_with_logits(input, target, weight, reduction=reduction)


def multilabel_layer(original: Function, self: Any, input: Any, target: Any) -> Any:
    return multilabel(
        lambda *_, **__: original(self, input, target), input, target, self.weight, reduction=self.reduction
    )
