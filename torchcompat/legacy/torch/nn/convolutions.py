"""Convolutions with their old padding, kernels, initial weights and private methods."""

import math
from typing import Any

import torch
import torch.nn.functional as F

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.versions import at_least

_PLACE_OF_PADDING_MODE = 10
_TAKES_THE_BIAS = at_least("torch", "1.8")


def init_with_zeros(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    if len(args) <= _PLACE_OF_PADDING_MODE and "padding_mode" not in kwargs:
        effects.note("convnd-padding-mode")
        kwargs["padding_mode"] = "zeros"
    original(self, *args, **kwargs)


def init_with_old_padding(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    place = _PLACE_OF_PADDING_MODE
    mode = args[place] if len(args) > place else kwargs.get("padding_mode", "zeros")
    if mode not in ("zeros", "circular"):
        effects.note("conv-padding")
        if len(args) > place:
            args = (*args[:place], "zeros", *args[place + 1 :])
        else:
            kwargs["padding_mode"] = "zeros"
    original(self, *args, **kwargs)
    if mode == "circular" and not isinstance(self.padding, str) and any(self.padding):
        effects.note("conv-padding")
        sides = [((total + 1) // 2, total // 2) if total > 1 else (0, 0) for total in reversed(self.padding)]
        self._reversed_padding_repeated_twice = sum(sides, ())


def init_with_ints(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    original(self, *args, **kwargs)
    for name in ("stride", "padding", "dilation", "output_padding"):
        sizes = getattr(self, name)
        if isinstance(sizes, (tuple, list)) and any(isinstance(size, bool) for size in sizes):
            effects.note("conv-bool-size")
            setattr(self, name, tuple(map(int, sizes)))


def _is_2d(input: Any, weight: Any) -> bool:
    is_2d = isinstance(input, torch.Tensor) and input.dim() == 4 and weight.dim() == 4
    if is_2d:
        effects.note("conv1d-kernel")
    return bool(is_2d)


def conv1d(original: Function, input: Any, weight: Any, *args: Any, **kwargs: Any) -> Any:
    return (F.conv2d if _is_2d(input, weight) else original)(input, weight, *args, **kwargs)


def conv_transpose1d(original: Function, input: Any, weight: Any, *args: Any, **kwargs: Any) -> Any:
    return (F.conv_transpose2d if _is_2d(input, weight) else original)(input, weight, *args, **kwargs)


def conv1d_layer(original: Function, self: Any, input: Any) -> Any:
    if len(self.kernel_size) == 1 or self.padding_mode != "zeros" or not _is_2d(input, self.weight):
        return original(self, input)
    return F.conv2d(input, self.weight, self.bias, self.stride, self.padding, self.dilation, self.groups)


def transposed_layer(original: Function, self: Any, input: Any, output_size: Any = None) -> Any:
    if output_size is not None or len(self.kernel_size) == 1 or not _is_2d(input, self.weight):
        return original(self, input, output_size)
    sizes = self.stride, self.padding, self.output_padding
    return F.conv_transpose2d(input, self.weight, self.bias, *sizes, self.groups, self.dilation)


def reset_by_input_channels(original: Function, self: Any) -> None:
    original(self)
    if self.weight.dim() > 1 and 0 < self.weight.size(1) != self.in_channels > 0:
        effects.note("conv-init")
        for parameter in (self.weight, self.bias):
            if parameter is not None:
                parameter.data.mul_(math.sqrt(self.weight.size(1) / self.in_channels))


def conv2d_forward(self: Any, input: Any, weight: Any) -> Any:
    return self._conv_forward(input, weight, *[self.bias] * _TAKES_THE_BIAS)


def with_own_bias(original: Function, self: Any, input: Any, weight: Any, *args: Any, **kwargs: Any) -> Any:
    if not (args or kwargs):
        effects.note("conv-forward-bias")
        args = (self.bias,)
    return original(self, input, weight, *args, **kwargs)


def with_own_sizes(original: Function, self: Any, input: Any, output_size: Any, *args: Any, **kwargs: Any) -> Any:
    if not (args or kwargs):
        effects.note("conv-output-padding")
        args = self.stride, self.padding, self.kernel_size
    return original(self, input, output_size, *args, **kwargs)


def with_own_rank(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    place = 5
    if "num_spatial_dims" in kwargs or (len(args) > place and isinstance(args[place], int)):
        return original(self, *args, **kwargs)
    effects.note("conv-output-rank")
    kwargs.update(zip(["dilation"], args[place:]), num_spatial_dims=len(self.kernel_size))
    return original(self, *args[:place], **kwargs)
