"""What the layers of torch 0.3 and 0.4.0 did with arguments that they never checked."""

from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch.nn._layers import reduction_of


def normalizing(rank: int) -> Function:
    """The `forward` of a layer that has `rank` dimensions after the batch and the channels."""

    def forward(original: Function, self: Any, input: Any) -> Any:
        dimensions = input.dim() if isinstance(input, torch.Tensor) else 0
        if dimensions in (0, 1, rank + 2) or (dimensions, rank) == (2, 1) or input.size(1) != self.num_features:
            return original(self, input)
        effects.note("norm-dimensions")
        return original(self, input.reshape(*input.shape[:2], -1, *[1] * (rank - 1))).reshape(input.shape)

    return forward


def _copy_if_same(result: Any, input: Any, inplace: bool) -> Any:
    if inplace or result is not input:
        return result
    effects.note("dropout-copy")
    return result.clone()


def drop_on_a_copy(original: Function, input: Any, p: float = 0.5, training: bool = True, inplace: bool = False) -> Any:
    return _copy_if_same(original(input, p, training, inplace), input, inplace)


def drop_on_a_copy_layer(original: Function, self: Any, input: Any) -> Any:
    return _copy_if_same(original(self, input), input, self.inplace)


def sample_bilinearly(original: Function, input: Any, grid: Any, mode: str = "bilinear", *args: Any, **kw: Any) -> Any:
    if mode != "bilinear":
        effects.note("grid-mode")
    return original(input, grid, "bilinear", *args, **kw)


def _paired(scores: Any, other: Any) -> Any:
    if other.shape == scores.shape or other.numel() != scores.numel():
        return other
    effects.note("ranking-pairing")
    return other.reshape(scores.shape)


def _by_length(loss: Any, scores: Any, target: Any, reduction: str) -> Any:
    if reduction != "mean" or not target.dim() or scores.numel() <= len(target):
        return loss
    effects.note("ranking-pairing")
    return loss * (scores.numel() / len(target))


def ranking_loss(
    original: Function, input1: Any, input2: Any, target: Any, margin: float = 0, *args: Any, **kw: Any
) -> Any:
    loss = original(input1, _paired(input1, input2), _paired(input1, target), margin, *args, **kw)
    return _by_length(loss, input1, target, reduction_of(*args, **kw))


def ranking_layer(original: Function, self: Any, input1: Any, input2: Any, target: Any) -> Any:
    loss = original(self, input1, _paired(input1, input2), _paired(input1, target))
    return _by_length(loss, input1, target, self.reduction)


def hinge_loss(original: Function, input: Any, target: Any, *args: Any, **kwargs: Any) -> Any:
    return original(input, _paired(input, target), *args, **kwargs)


def hinge_layer(original: Function, self: Any, input: Any, target: Any) -> Any:
    return original(self, input, _paired(input, target))
