"""Masks with as many elements as their tensor, but in another shape."""

import itertools
import operator
from typing import Any, Set

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import MASK_TYPES
from torchcompat.legacy.torch.tensor._items import Items


class Regrouping(Items):
    def write(self, index: Any, value: Any) -> None:
        if _is_regrouped(index, self.tensor) and index.shape != self.tensor.shape[: index.dim()]:
            index = _fitted(index, self.tensor)
        super().write(index, value)


def with_fitted_mask(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`masked_fill`, `masked_select` and `masked_scatter`, which broadcast where they can."""
    if len(args) > 1 and _is_regrouped(args[1], args[0]) and not _broadcast(args[1], args[0]):
        args = (args[0], _fitted(args[1], args[0]), *args[2:])
    return original(*args, **kwargs)


def _is_regrouped(mask: Any, tensor: Any) -> bool:
    """Whether one shape only merges dimensions of the other. A transposed mask is more likely a mistake."""
    if not (isinstance(mask, torch.Tensor) and isinstance(tensor, torch.Tensor)) or mask.dtype not in MASK_TYPES:
        return False
    if mask.shape == tensor.shape or mask.numel() != tensor.numel():
        return False
    ours, theirs = _boundaries(mask), _boundaries(tensor)
    return ours <= theirs or theirs <= ours


def _boundaries(tensor: Any) -> Set[int]:
    return {1, *itertools.accumulate(tensor.shape, operator.mul)}


def _broadcast(mask: Any, tensor: Any) -> bool:
    return all(1 in sizes or sizes[0] == sizes[1] for sizes in zip(reversed(mask.shape), reversed(tensor.shape)))


def _fitted(mask: Any, tensor: Any) -> Any:
    effects.note("mask-shape")
    return mask.reshape(tensor.shape)
