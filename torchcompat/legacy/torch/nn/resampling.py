"""Resizing and warping with the sampling positions of old."""

import math
from typing import Any, List, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch.nn._layers import altered

_LINEAR_MODES = ("linear", "bilinear", "trilinear")
_CUBIC_OVERSHOOT = 3 / 32  # of the bicubic kernel, half a pixel before the first one


def grid_sample(
    original: Function,
    input: Any,
    grid: Any,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: Optional[bool] = None,
) -> Any:
    if align_corners is None:
        effects.note("grid-corners")
        align_corners = True
    return original(input, grid, mode, padding_mode, align_corners)


def affine_grid(original: Function, theta: Any, size: Any, align_corners: Optional[bool] = None) -> Any:
    if align_corners is None:
        effects.note("grid-corners")
        align_corners = True
    return original(theta, size, align_corners)


def affine_grid_from_edge(original: Function, theta: Any, size: Any, align_corners: Optional[bool] = None) -> Any:
    for axis, length in enumerate(reversed(size[2:])):
        if length == 1 and align_corners is None:
            effects.note("grid-of-one")
            theta = torch.cat([theta[..., :-1], theta[..., -1:] - theta[..., axis : axis + 1]], -1)
    return original(theta, size, align_corners)


def scale_from_sizes(
    original: Function, input: Any, size: Any = None, scale_factor: Any = None, *args: Any, **kwargs: Any
) -> Any:
    """`interpolate` and its aliases, for which a factor only chooses the output's size."""
    options = dict(zip(("mode", "align_corners", "recompute_scale_factor"), args), **kwargs)
    rounded = _rounded_size(input, size, scale_factor, options)
    return original(input, rounded or size, None if rounded else scale_factor, *args, **kwargs)


def layer_scale_from_sizes(original: Function, self: Any, input: Any) -> Any:
    rounded = _rounded_size(input, self.size, self.scale_factor, vars(self))
    return original(altered(self, size=rounded, scale_factor=None) if rounded else self, input)


def aligned_upsample(
    original: Function,
    input: Any,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: Optional[bool] = None,
) -> Any:
    if align_corners is None and mode in _LINEAR_MODES:
        effects.note("upsample-corners")
        align_corners = True
    return original(input, size, scale_factor, mode, align_corners)


def aligned_layer(original: Function, self: Any, input: Any) -> Any:
    if self.align_corners is None and self.mode in _LINEAR_MODES:
        effects.note("upsample-corners")
        self = altered(self, align_corners=True)
    return original(self, input)


def first_pixel(
    original: Function,
    input: Any,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: Optional[bool] = None,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """An axis that shrinks to one pixel is sampled at its start, not in its middle."""

    def resize(input: Any, size: Any = size, scale_factor: Any = scale_factor) -> Any:
        return original(input, size, scale_factor, mode, align_corners, *args, **kwargs)

    output = resize(input)
    if align_corners or mode not in (*_LINEAR_MODES, "bicubic") or not isinstance(input, torch.Tensor):
        return output
    axes = [axis for axis in range(2, input.dim()) if output.size(axis) == 1 < input.size(axis)]
    if not axes:
        return output
    effects.note("interpolate-to-one")
    for axis in axes:
        first, second = input.narrow(axis, 0, 1), input.narrow(axis, 1, 1)
        input = first + _CUBIC_OVERSHOOT * (first - second) if mode == "bicubic" else first
    if size is not None:
        return resize(input)
    factors = scale_factor if isinstance(scale_factor, (list, tuple)) else [scale_factor] * (input.dim() - 2)
    return resize(input, None, tuple(1.0 if axis in axes else factor for axis, factor in enumerate(factors, 2)))


def layer_first_pixel(original: Function, self: Any, input: Any) -> Any:
    def resize(input: Any, size: Any, scale_factor: Any, *_: Any) -> Any:
        same = size is self.size and scale_factor is self.scale_factor
        return original(self if same else altered(self, size=size, scale_factor=scale_factor), input)

    return first_pixel(resize, input, self.size, self.scale_factor, self.mode, self.align_corners)


def _rounded_size(input: Any, size: Any, scale_factor: Any, options: Any) -> Optional[List[int]]:
    """The output's size, if sampling by it differs from sampling by the factor."""
    if size is not None or scale_factor is None or options.get("recompute_scale_factor") is not None:
        return None
    if options.get("align_corners") or options.get("mode") == "area":  # these still go by the sizes
        return None
    lengths = input.shape[2:]
    factors = scale_factor if isinstance(scale_factor, (list, tuple)) else [scale_factor] * len(lengths)
    exact = [int(length) * float(factor) for length, factor in zip(lengths, factors)]
    if len(factors) != len(lengths) or all(length.is_integer() for length in exact):
        return None
    effects.note("interpolate-scale")
    return [math.floor(length) for length in exact]
