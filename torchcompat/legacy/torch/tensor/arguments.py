"""Arguments that only torch 0.3 and earlier took."""

from collections.abc import Sequence
from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function


def of_any_sequence(original: Function, *args: Any, **kwargs: Any) -> Any:
    if args and not isinstance(args[0], (list, tuple)) and isinstance(args[0], (torch.Tensor, Sequence)):
        effects.note("cat-iterable")
        args = ([args[0][index] for index in range(len(args[0]))], *args[1:])
    return original(*args, **kwargs)


def flat_dot(original: Function, *args: Any, **kwargs: Any) -> Any:
    if all(isinstance(each, torch.Tensor) for each in args) and any(each.dim() > 1 for each in args):
        effects.note("dot-flat")
        args = tuple(each.reshape(-1) for each in args)
    return original(*args, **kwargs)


def renaming(old: str, new: str) -> Function:
    def call(original: Function, *args: Any, **kwargs: Any) -> Any:
        if old in kwargs:
            effects.note("early-names")
            kwargs[new] = kwargs.pop(old)
        return original(*args, **kwargs)

    return call


def masked_copy_(tensor: Any, mask: Any, source: Any) -> Any:
    return tensor.masked_scatter_(mask != 0, source)
