"""Among equal extremes, the CPU used to pick the last. On a GPU the pick was never defined."""

from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_opaque


def pick_last(original: Function, *args: Any, **kwargs: Any) -> Any:
    """For `max` and `min`, whose forms without a dimension give no index."""
    result = original(*args, **kwargs)
    if isinstance(result, tuple) and "out" not in kwargs:
        tensor, dim, indices = _last_indices(original, result[1], args, kwargs)
        if indices is not None:
            effects.note("max-ties")
            # Gathered anew, so that the gradient goes to the element that was picked.
            values = tensor.gather(dim, indices if indices.dim() == tensor.dim() else indices.unsqueeze(dim))
            return type(result)((values.view(indices.shape), indices))
    return result


def pick_last_index(original: Function, *args: Any, **kwargs: Any) -> Any:
    first = original(*args, **kwargs)
    last = _last_indices(original, first, args, kwargs)[2]
    if last is None:
        return first
    effects.note("argmax-ties")
    return last


def _last_indices(original: Function, first: Any, args: Any, kwargs: Any) -> Any:
    """The input, the dimension, and the last extremes' indices if any of them is not the first."""
    tensor = args[0] if args else kwargs["input"]
    dim = args[1] if len(args) > 1 else kwargs.get("dim", kwargs.get("axis"))
    if tensor.device.type != "cpu" or not tensor.dim() or isinstance(dim, str) or is_opaque(tensor):
        return tensor, dim, None
    line, along = (tensor.detach().reshape(-1), 0) if dim is None else (tensor.detach(), dim)
    mirrored = original((line.byte() if line.dtype is torch.bool else line).flip(along), along)
    last = line.size(along) - 1 - (mirrored[1] if isinstance(mirrored, tuple) else mirrored).view(first.shape)
    return tensor, dim, None if torch.equal(first, last) else last
