"""Distances and similarities over the channels, with their old shapes and their old care for short vectors."""

from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import may_matter
from torchcompat.legacy.torch.nn._layers import reduced, reduction_of


def _channels_last(*tensors: Any) -> Any:
    """The tensors with dimension 1 at the end. None where that changes nothing."""
    if not all(isinstance(tensor, torch.Tensor) for tensor in tensors):
        return None
    ranks = {tensor.dim() for tensor in tensors}
    if max(ranks) < 2 or ranks == {2} or (max(ranks) == 2 and len(tensors) == 2):
        return None
    effects.note("distance-axis")
    return [tensor.movedim(1, -1) for tensor in torch.broadcast_tensors(*tensors)]


def _distance(measure: Function, x1: Any, x2: Any) -> Any:
    moved = _channels_last(x1, x2)
    if not moved:
        return measure(x1, x2)
    distance = measure(*moved)
    return distance.movedim(-1, 1) if distance.dim() == moved[0].dim() else distance


def distance_over_channels(original: Function, x1: Any, x2: Any, *args: Any, **kwargs: Any) -> Any:
    return _distance(lambda *pair: original(*pair, *args, **kwargs), x1, x2)


def distance_layer_over_channels(original: Function, self: Any, x1: Any, x2: Any) -> Any:
    return _distance(lambda *pair: original(self, *pair), x1, x2)


def triplet_over_channels(original: Function, anchor: Any, positive: Any, negative: Any, *args: Any, **kw: Any) -> Any:
    return original(*(_channels_last(anchor, positive, negative) or (anchor, positive, negative)), *args, **kw)


def triplet_layer_over_channels(original: Function, self: Any, anchor: Any, positive: Any, negative: Any) -> Any:
    return triplet_over_channels(lambda *triplet: original(self, *triplet), anchor, positive, negative)


def distance_as_column(original: Function, *args: Any, **kwargs: Any) -> Any:
    if len(args) < 5 and "keepdim" not in kwargs:
        effects.note("distance-column")
        kwargs["keepdim"] = True
    return original(*args, **kwargs)


def init_as_column(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    if len(args) < 3 and "keepdim" not in kwargs:
        effects.note("distance-column")
        kwargs["keepdim"] = True
    original(self, *args, **kwargs)


def cosine_similarity(original: Function, x1: Any, x2: Any, dim: int = 1, eps: float = 1e-8) -> Any:
    pair = (x1, x2)
    if not all(isinstance(x, torch.Tensor) and x.dtype in (torch.float32, torch.float64) for x in pair):
        return original(x1, x2, dim, eps)
    if x1.dim() != x2.dim():
        pair = torch.broadcast_tensors(x1, x2)
    first, second = (x.norm(2, dim) for x in pair)
    if not may_matter((torch.min(first, second) < eps) | (first * second < eps), "cosine-epsilon"):
        return original(x1, x2, dim, eps)
    return (x1 * x2).sum(dim) / (first * second).clamp(min=eps)


def cosine_layer(original: Function, self: Any, x1: Any, x2: Any) -> Any:
    return cosine_similarity(lambda *_: original(self, x1, x2), x1, x2, self.dim, self.eps)


def cosine_loss(
    original: Function, input1: Any, input2: Any, target: Any, margin: float = 0, *args: Any, **kwargs: Any
) -> Any:
    if not isinstance(input1, torch.Tensor) or input1.dim() < 2 or (input1.dim(), target.dim()) == (2, 1):
        return original(input1, input2, target, margin, *args, **kwargs)
    effects.note("cosine-loss-shapes")
    first, second = ((x * x).sum(1) + 1e-12 for x in (input1, input2))
    cosine = (input1 * input2).sum(1) / (first * second).sqrt()
    losses = (target == 1) * (1 - cosine) + (target == -1) * torch.where(cosine >= margin, cosine - margin, cosine * 0)
    return reduced(losses, None, reduction_of(*args, **kwargs))


def cosine_loss_layer(original: Function, self: Any, input1: Any, input2: Any, target: Any) -> Any:
    tensors = input1, input2, target
    return cosine_loss(lambda *_, **__: original(self, *tensors), *tensors, self.margin, reduction=self.reduction)
