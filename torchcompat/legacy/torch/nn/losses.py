"""Losses with the inputs that they once took, and the values that they gave at the edges."""

import math
import numbers
from typing import Any, Callable, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import STOCK_CLASSES, is_opaque, is_readable, may_matter
from torchcompat.legacy.torch.nn._layers import altered, reduced, reduction_of
from torchcompat.tensors.conversions import NARROW_INTEGERS, class_indices

# What log(0) counts as in binary cross entropy.
_OLD_FLOOR = math.log(1e-12)
_FLOOR = -100.0


def _shapes_differ(input: Any, target: Any) -> bool:
    return isinstance(input, torch.Tensor) and bool(input.shape != target.shape and input.numel() == target.numel())


def bce_any_shape(original: Function, input: Any, target: Any, weight: Any = None, *args: Any, **kwargs: Any) -> Any:
    if _shapes_differ(input, target):
        effects.note("bce-shapes")
        if weight is not None:
            weight = weight.expand(target.shape).reshape(input.shape)
        target = target.reshape(input.shape)
    return original(input, target, weight, *args, **kwargs)


def bce_layer_any_shape(original: Function, self: Any, input: Any, target: Any) -> Any:
    if not _shapes_differ(input, target):
        return original(self, input, target)
    # The layer's weight fits the target, so here it is the input that gives way.
    effects.note("bce-shapes")
    loss = original(self, input.reshape(target.shape), target)
    return loss.reshape(input.shape) if self.reduction == "none" else loss


def _extrapolated(loss_for: Callable[[Any], Any], input: Any, target: Any, weight: Any, reduction: str) -> Any:
    """The loss is linear in the target, so what lies beyond 0 and 1 adds a term."""
    if is_opaque(target):
        return loss_for(target)
    if is_readable(target):  # a GPU would not raise, but end the process
        try:
            return loss_for(target)
        except RuntimeError as error:
            if "all elements of target should be between" not in str(error):
                raise
    may_matter((target < 0) | (target > 1), "bce-target-range")
    allowed = target.clamp(0, 1)
    bce = torch.nn.functional.binary_cross_entropy
    slope = bce(input, torch.ones_like(input), reduction="none") - bce(input, torch.zeros_like(input), reduction="none")
    return loss_for(allowed) + reduced(slope * (target - allowed), weight, reduction)


def bce_any_target(original: Function, input: Any, target: Any, weight: Any = None, *args: Any, **kwargs: Any) -> Any:
    def loss_for(target: Any) -> Any:
        return original(input, target, weight, *args, **kwargs)

    return _extrapolated(loss_for, input, target, weight, reduction_of(*args, **kwargs))


def bce_layer_any_target(original: Function, self: Any, input: Any, target: Any) -> Any:
    return _extrapolated(lambda target: original(self, input, target), input, target, self.weight, self.reduction)


def bce_old_floor(original: Function, input: Any, target: Any, weight: Any = None, *args: Any, **kwargs: Any) -> Any:
    loss = original(input, target, weight, *args, **kwargs)
    scores, target = input.reshape(target.shape), target.detach()
    share = (scores == 0).type_as(input) * target + (scores == 1).type_as(input) * (1 - target)
    if not may_matter(share != 0, "bce-saturation"):
        return loss
    return loss + reduced(share * (_FLOOR - _OLD_FLOOR), weight, reduction_of(*args, **kwargs)).reshape(loss.shape)


def bce_layer_old_floor(original: Function, self: Any, input: Any, target: Any) -> Any:
    return bce_old_floor(
        lambda *_: original(self, input, target), input, target, self.weight, None, None, self.reduction
    )


def with_tensor_weights(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    def converted(name: str, value: Any) -> Any:
        if name not in ("weight", "pos_weight") or not isinstance(value, numbers.Real):
            return value
        effects.note("bce-number-weight")
        return input.new_tensor(float(value))

    names = ("target", "weight", "size_average", "reduce", "reduction", "pos_weight")
    given = [*map(converted, names, args), *args[len(names) :]]
    return original(input, *given, **{name: converted(name, value) for name, value in kwargs.items()})


def _unless_weightless(loss_for: Function, reduction: str, target: Any, weight: Any, ignore_index: int) -> Any:
    """Where the targets' weights add up to zero, the mean was the sum, and it passed no gradient."""
    loss = loss_for(reduction)
    is_mean = reduction in ("mean", "elementwise_mean") and isinstance(loss, torch.Tensor) and not loss.dim()
    if not is_mean or target.is_floating_point() or (is_readable(loss) and math.isfinite(loss.item())):
        return loss
    is_ignored = target == ignore_index
    if weight is None:
        is_empty = is_ignored.all()
        return loss.masked_fill(is_empty, 0) if may_matter(is_empty, "all-targets-ignored") else loss
    total = weight.take(target.long().masked_fill(is_ignored, 0)).masked_fill(is_ignored, 0).sum()
    if not may_matter(total == 0, "all-targets-ignored"):
        return loss
    summed = loss_for("sum")
    return torch.where(total == 0, summed.detach(), summed / total.masked_fill(total == 0, 1))


def class_loss(
    original: Function,
    input: Any,
    target: Any,
    weight: Any = None,
    size_average: Optional[bool] = None,
    ignore_index: int = -100,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
    *args: Any,
    **kwargs: Any,
) -> Any:
    def loss_for(reduction: str) -> Any:
        return original(input, target, weight, None, ignore_index, None, reduction, *args, **kwargs)

    return _unless_weightless(loss_for, reduction_of(size_average, reduce, reduction), target, weight, ignore_index)


def class_loss_layer(original: Function, self: Any, input: Any, target: Any) -> Any:
    def loss_for(reduction: str) -> Any:
        return original(self if reduction == self.reduction else altered(self, reduction=reduction), input, target)

    return _unless_weightless(loss_for, self.reduction, target, self.weight, self.ignore_index)


def margin_ranking(original: Function, input1: Any, input2: Any, target: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(input1, torch.Tensor) and not input1.dim() == input2.dim() == target.dim():
        effects.note("ranking-loss-shapes")
        input1, input2, target = torch.broadcast_tensors(input1, input2, target)
    return original(input1, input2, target, *args, **kwargs)


def margin_ranking_layer(original: Function, self: Any, input1: Any, input2: Any, target: Any) -> Any:
    return margin_ranking(lambda *tensors: original(self, *tensors), input1, input2, target)


def with_long_target(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`cross_entropy` or `nll_loss`, taking integer targets of any width."""
    target = args[1] if len(args) > 1 else kwargs.get("target")
    if not isinstance(target, torch.Tensor) or target.dtype not in NARROW_INTEGERS:
        return original(*args, **kwargs)
    if target.dtype == torch.uint8:
        try:
            return original(*args, **kwargs)
        except RuntimeError:  # later releases take bytes, but only for some shapes
            pass
    effects.note("class-targets")
    if len(args) > 1:
        return original(args[0], class_indices(target), *args[2:], **kwargs)
    return original(*args, **{**kwargs, "target": class_indices(target)})


def forward_with_long_target(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    """The same for the `forward` of their modules."""
    return with_long_target(lambda *given, **named: original(self, *given, **named), *args, **kwargs)


def _contiguous(scores: Any) -> Any:
    if type(scores) not in STOCK_CLASSES or scores.dim() != 4 or not scores.requires_grad or scores.is_contiguous():
        return scores
    effects.note("nll-layout")
    return scores.contiguous()


def with_contiguous_scores(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    return original(_contiguous(input), *args, **kwargs)


def layer_with_contiguous_scores(original: Function, self: Any, input: Any, target: Any) -> Any:
    return original(self, _contiguous(input), target)


def _flat(weight: Any) -> Any:
    if not isinstance(weight, torch.Tensor) or weight.dim() < 2 or weight.numel() not in weight.shape:
        return weight
    effects.note("class-weight-shape")
    return weight.view(-1)


def with_flat_weight(original: Function, input: Any, target: Any, weight: Any = None, *args: Any, **kwargs: Any) -> Any:
    return original(input, target, _flat(weight), *args, **kwargs)


def init_with_flat_weight(original: Function, self: Any, weight: Any = None, *args: Any, **kwargs: Any) -> None:
    original(self, _flat(weight), *args, **kwargs)


def _without_empty_targets(loss_for: Function, input: Any, target: Any) -> Any:
    if not (isinstance(input, torch.Tensor) and input.is_floating_point() and target.dtype == input.dtype):
        return loss_for(input, target)
    is_empty = ~(target > 0)
    is_harmless = (target == 0) & input.isfinite()
    if not may_matter(is_empty if target.requires_grad else is_empty & ~is_harmless, "kl-div-zeros"):
        return loss_for(input, target)
    if torch.broadcast_shapes(input.shape, target.shape) != input.shape:  # "batchmean" goes by the input's length
        return loss_for(input, target.masked_fill(is_empty, 0))
    return loss_for(input.masked_fill(is_empty, 0), target.masked_fill(is_empty, 1))  # 1 * (log(1) - 0) is nothing


def kl_div(original: Function, input: Any, target: Any, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("log_target") or any(args[3:]):
        return original(input, target, *args, **kwargs)
    return _without_empty_targets(lambda *pair: original(*pair, *args, **kwargs), input, target)


def kl_div_layer(original: Function, self: Any, input: Any, target: Any) -> Any:
    return kl_div(lambda *pair, **_: original(self, *pair), input, target, log_target=self.log_target)
