"""Gradients at the points where a function has none of its own, so that torch had to choose."""

from typing import Any

import torch

from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_opaque, is_readable, may_matter


def _is_recorded(tensor: Any) -> bool:
    return isinstance(tensor, torch.Tensor) and tensor.requires_grad and torch.is_grad_enabled()


def _is_outside(bound: Any, least: float, most: float) -> bool:
    """With a margin, since torch rounds the bound to the tensor's dtype."""
    return type(bound) in (int, float) and (bound + abs(bound) / 64 < least or bound - abs(bound) / 64 > most)


def _at_a_bound(input: Any, args: Any, kwargs: Any) -> Any:
    """A mask of the elements that equal a bound. None if there is none, or no gradient to care about."""
    if not _is_recorded(input):
        return None
    bounds = [bound for bound in (*args, kwargs.get("min"), kwargs.get("max")) if bound is not None]
    if len(bounds) == 2 and all(type(bound) in (int, float) for bound in bounds) and bounds[0] > bounds[1]:
        return None  # nothing lies between them
    if is_readable(input) and input.numel():  # finding the range is quicker than comparing
        least, most = map(float, torch.aminmax(input.detach()))
        bounds = [bound for bound in bounds if not _is_outside(bound, least, most)]
    masks = [input == bound for bound in bounds]
    mask = masks[0] | masks[-1] if masks else None
    return mask if mask is not None and may_matter(mask, "clamp-gradient") else None


def clamp(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    result = original(input, *args, **kwargs)
    mask = _at_a_bound(input, args, kwargs)
    return result if mask is None else torch.where(mask & (result == input), input, result)


def clamp_in_place(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    mask = _at_a_bound(input, args, kwargs)
    if mask is None:
        return original(input, *args, **kwargs)
    before = input.clone()
    original(input, *args, **kwargs)
    return input.copy_(torch.where(mask & (input == before), before, input))


def extreme(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    """`max` and `min` of two tensors. At a tie the gradient goes to the second."""
    result = original(input, *args, **kwargs)
    other = args[0] if args else kwargs.get("other")
    if not isinstance(other, torch.Tensor) or not _is_recorded(result):
        return result
    ties = input == other
    return torch.where(ties, other.to(result), result) if may_matter(ties, "maximum-gradient") else result


def reduce_to_extreme(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    """`max`, `min` and `median` of all elements. Each that equals the result gets the whole gradient."""
    result = original(input, *args, **kwargs)
    if args or kwargs or not _is_recorded(result):
        return result
    ties = input == result
    if not may_matter(ties.sum() > 1, "extreme-gradient"):
        return result
    picked = torch.where(ties & torch.isfinite(input), input, torch.zeros_like(input))
    return result.detach() + (picked - picked.detach()).sum()


def hinge_loss(original: Function, *args: Any, **kwargs: Any) -> Any:
    """A loss that clamps at zero inside torch, where only the graph can be reached."""
    loss = original(*args, **kwargs)
    if not _is_recorded(loss) or is_opaque(loss):
        return loss
    inputs = {value.grad_fn for value in (*args, *kwargs.values()) if isinstance(value, torch.Tensor)}
    nodes = [loss.grad_fn]
    for node in nodes:
        if node.name() == "ClampMinBackward0":
            _pass_gradient_at_bound(node)
            break
        nodes += [earlier for earlier, _ in node.next_functions if earlier is not None and earlier not in inputs]
    return loss


def _pass_gradient_at_bound(clamp: Any) -> None:
    mask = clamp._saved_self == clamp._saved_min
    if may_matter(mask, "hinge-gradient"):
        clamp.register_hook(lambda passed, got: None if got[0] is None else (torch.where(mask, got[0], passed[0]),))
