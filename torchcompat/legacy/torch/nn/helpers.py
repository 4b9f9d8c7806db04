"""Private helpers of torch 0.x that projects copied from its own layers."""

from types import SimpleNamespace
from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._placement import is_written_before
from torchcompat.legacy.torch.nn._layers import reduced, reduction_of

_REDUCTIONS = ("none", "mean", "sum")  # in the order of the kernels' codes


def assert_no_grad(variable: Any) -> None:
    assert not variable.requires_grad, "this loss computes no gradient for its target; detach the target"


def pointwise_loss(
    lambd: Function, lambd_optimized: Function, input: Any, target: Any, *args: Any, **kwargs: Any
) -> Any:
    """The options are `size_average` and `reduce`, or from torch 0.4.1 a `reduction` by name or by code."""
    if args and type(args[0]) in (int, str):
        reduction = args[0] if type(args[0]) is str else _REDUCTIONS[args[0]]
    else:
        reduction = reduction_of(*args, **kwargs)
    reduction = reduction.replace("elementwise_", "")
    if target.requires_grad:
        return reduced(lambd(input, target), None, reduction)
    if lambd_optimized not in vars(torch._C._nn).values():
        return lambd_optimized(input, target, reduction != "sum", reduction != "none")
    if target.numel() == input.numel() and is_written_before("1.0"):
        target = target.reshape(input.shape)
    return lambd_optimized(*torch.broadcast_tensors(input, target), _REDUCTIONS.index(reduction))


def _embed(words: Any, weight: Any, padding_idx: Any, *options: Any) -> Any:
    effects.note("embedding-backend")
    return torch.nn.functional.embedding(words, weight, None if padding_idx == -1 else padding_idx, *options)


_EMBEDDING = SimpleNamespace(apply=_embed)
backend = property(lambda layer: SimpleNamespace(Embedding=_EMBEDDING))


def register_embedding(thnn: Any) -> None:
    if hasattr(thnn, "backend"):  # later releases keep an empty module, for pickles
        thnn.backend.function_classes.setdefault("Embedding", _EMBEDDING)
