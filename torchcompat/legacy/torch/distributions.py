"""Distributions that check nothing unasked, and the old ways to sample from categories."""

from typing import Any, Callable

import torch
from torch.distributions import Distribution

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_opaque, is_readable, may_matter
from torchcompat.legacy.torch.random import rehearse

# A distribution's `_validate_args` where nobody asked for checks. It is true, so that we see what they would refuse,
# and a plain value, because it passes on to expanded copies and into pickles.
_UNASKED = "unasked"
_is_default_chosen = False
_NEGATIVE_STD = "expects all elements of std"


def set_default(original: Function, value: bool) -> None:
    global _is_default_chosen
    original(value)
    _is_default_chosen = True


def init_unchecked(
    original: Function, self: Any, batch_shape: Any = (), event_shape: Any = (), validate_args: Any = None
) -> None:
    shapes = batch_shape or torch.Size(), event_shape or torch.Size()
    if validate_args not in (None, _UNASKED) or _is_default_chosen or _has_own_default(type(self)):
        original(self, *shapes, validate_args)
    elif not all(map(_is_cheap_to_check, vars(self).values())):
        original(self, *shapes, False)
    else:
        try:
            original(self, *shapes, _UNASKED)
        except ValueError:
            effects.note("distribution-validation")
            original(self, *shapes, False)


def _is_cheap_to_check(part: Any) -> bool:
    if isinstance(part, Distribution):
        return bool(part._validate_args)
    return not isinstance(part, torch.Tensor) or is_readable(part)


def _has_own_default(cls: type) -> bool:
    return any(base is not Distribution and "_validate_args" in vars(base) for base in cls.__mro__)


def accept_any_sample(original: Function, self: Any, value: Any) -> None:
    if self._validate_args != _UNASKED:
        original(self, value)
    elif not isinstance(value, torch.Tensor) or is_readable(value):
        try:
            original(self, value)
        except ValueError:
            effects.note("distribution-validation")


def _is_off_cpu(std: Any) -> bool:
    """There a negative deviation is no error that can be caught, but an assertion that ends the process."""
    return not is_opaque(std) and std.device.type != "cpu"


def normal(original: Function, *args: Any, **kwargs: Any) -> Any:
    given = dict(zip(("mean", "std"), args), **kwargs)
    if not _is_off_cpu(given.get("std")):
        try:
            return original(*args, **kwargs)
        except RuntimeError as error:
            if _NEGATIVE_STD not in str(error):
                raise
    mean, std = given.pop("mean"), given.pop("std")
    may_matter(~(std >= 0), "normal-negative-std")
    with torch.no_grad():
        zeros = torch.zeros_like(mean) if isinstance(mean, torch.Tensor) else 0.0
        return original(zeros, torch.ones_like(std), **given).mul_(std).add_(mean)


def sample_normal(original: Function, self: Any, sample_shape: Any = ()) -> Any:
    if not _is_off_cpu(self.scale):
        try:
            return original(self, torch.Size(sample_shape))
        except RuntimeError as error:
            if _NEGATIVE_STD not in str(error):
                raise
    shape = self._extended_shape(torch.Size(sample_shape))
    return normal(torch.normal, self.loc.expand(shape), self.scale.expand(shape))


def _redrawn(break_id: str, draw: Callable[[], Any], weights: Any, generator: Any = None) -> Any:
    """What `draw` gives, picked anew by looking up one uniform number in each row of `weights`."""
    picks = rehearse(draw, generator)
    effects.note(break_id)
    cumulative = weights.detach().double().cumsum(-1)
    uniform = cumulative.new_empty(picks.numel()).uniform_(generator=generator).view(-1, *weights.shape[:-1], 1)
    return picks.copy_((cumulative / cumulative[..., -1:] < uniform).sum(-1).view(picks.shape))


def draw_one(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    given = dict(zip(("num_samples", "replacement"), args), **kwargs)
    if not (given.get("replacement") and given.get("num_samples") == 1 and is_readable(input) and input.numel()):
        return original(input, *args, **kwargs)
    return _redrawn("single-draw-stream", lambda: original(input, *args, **kwargs), input, given.get("generator"))


def sample_one(original: Function, self: Any, sample_shape: Any = ()) -> Any:
    shape = torch.Size(sample_shape)
    if shape.numel() != 1 or not is_readable(self.probs) or not self.probs.numel():
        return original(self, shape)
    return _redrawn("single-draw-stream", lambda: original(self, shape), self.probs)


def sample_several(original: Function, self: Any, sample_shape: Any = ()) -> Any:
    """The same numbers are drawn as then, one after another, and only the rows that they go to differ."""
    shape = torch.Size(sample_shape)
    if shape.numel() < 2 or self.batch_shape.numel() < 2 or not is_readable(self.probs):
        return original(self, shape)
    return _redrawn("categorical-order", lambda: original(self, shape), self.probs)


def count_of_one(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    if not args and "num_samples" not in kwargs:
        effects.note("multinomial-count")
        args = (1,)
    return original(input, *args, **kwargs)


def gumbel_softmax(
    original: Function, logits: Any, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1
) -> Any:
    if not is_readable(logits) or logits.dim() != 2 or dim not in (1, -1):  # torch 1.0 took nothing else
        return original(logits, tau, hard, eps, dim)
    effects.note("gumbel-stream")
    noise = -torch.log(eps - torch.log(logits.new_empty(logits.shape).uniform_() + eps))
    return softmax_with_noise(logits, noise, tau, hard, -1)


def softmax_with_noise(logits: Any, noise: Any, tau: float, hard: bool, dim: int) -> Any:
    soft = torch.softmax((logits + noise) / tau, dim)
    if not hard:
        return soft
    return torch.zeros_like(soft).scatter_(dim, soft.argmax(dim, keepdim=True), 1.0) - soft.detach() + soft
