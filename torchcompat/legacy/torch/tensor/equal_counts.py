"""Operands with equally many elements, which were paired in order where their shapes did not broadcast."""

from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import MASK_TYPES
from torchcompat.legacy.torch.tensor._items import Items


def _can_pair(tensor: Any, other: Any) -> bool:
    are_tensors = isinstance(tensor, torch.Tensor) and isinstance(other, torch.Tensor)
    return are_tensors and tensor.shape != other.shape and tensor.numel() == other.numel()


@effects.only_if(lambda *operands: all(type(each) is torch.Tensor for each in operands))  # a Variable refused
def pair(original: Function, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(*args, **kwargs)
    except RuntimeError as error:
        if " match " not in str(error) or not any(_can_pair(args[0], each) for each in args[1:]):
            raise
    result = original(*(each.reshape(args[0].shape) if _can_pair(args[0], each) else each for each in args), **kwargs)
    effects.note("equal-counts")
    return result


class Pairing(Items):
    def read(self, index: Any) -> Any:
        """A mask went to `masked_select`, which also broadcasts it."""
        try:
            return super().read(index)
        except (IndexError, RuntimeError):
            if not (isinstance(index, torch.Tensor) and index.dtype in MASK_TYPES):
                raise
        mask = index.reshape(self.tensor.shape) if _can_pair(self.tensor, index) else index
        selected = self.tensor.masked_select(mask != 0)
        effects.note("equal-counts")
        return selected

    def write(self, index: Any, value: Any) -> None:
        try:
            return super().write(index, value)
        except RuntimeError:
            part = self.read(index)
            if not _can_pair(part, value):
                raise
        super().write(index, value.reshape(part.shape))
        return effects.note("equal-counts")
