"""torchvision's functions that give other pixels than they did."""

import math
import numbers
from typing import Any, List, Sequence, Tuple

import numpy as np
import torch
from PIL import Image
from torchvision import utils
from torchvision.transforms import functional

from torchcompat import effects, versions
from torchcompat._typing import Function

_PADS_OVERHANG = versions.at_least("torchvision", "0.9")


def _without_antialias(position: int) -> Function:
    """A wrapper that gives back the old default of the argument at `position`."""

    def wrapper(original: Function, *args: Any, **kwargs: Any) -> Any:
        if len(args) <= position:
            kwargs.setdefault("antialias", None)
        return original(*args, **kwargs)

    return wrapper


init_resize, init_resized_crop, resized_crop = map(_without_antialias, (4, 5, 7))


def resize(original: Function, img: Any, *args: Any, **kwargs: Any) -> Any:
    antialias = args[3] if len(args) > 3 else kwargs.setdefault("antialias", None)
    if antialias is None and isinstance(img, torch.Tensor):
        effects.note("torchvision-antialias")
    return original(img, *args, **kwargs)


def to_tensor(original: Function, pic: Any) -> Any:
    tensor = original(pic)
    was_taken = isinstance(pic, np.ndarray) and pic.ndim == 3  # it refused an array with no channels
    if not was_taken or pic.dtype == np.uint8:
        return tensor
    effects.note("torchvision-array-scale")
    return tensor.float().div(255)


def to_pil_image(original: Function, pic: Any, mode: Any = None) -> Any:
    if mode is None and isinstance(pic, np.ndarray) and pic.dtype == np.float32 and pic.shape[2:] in ((), (1,)):
        effects.note("torchvision-float-image")
        mode = "F"
    return original(pic, mode)


def center_crop(original: Function, img: Any, output_size: Any) -> Any:
    size, margins = _size_and_margins(img, output_size)
    corner = [int((margin + 1) / 2) for margin in margins]
    if corner == [round(margin / 2) for margin in margins] and min(margins) >= 0:
        return original(img, output_size)
    effects.note("torchvision-center-crop")
    return functional.crop(img, *corner, *size)


def overhanging_crop(original: Function, img: Any, output_size: Any) -> Any:
    size, margins = _size_and_margins(img, output_size)
    if all(round(margin / 2) == _installed_corner(margin) for margin in margins):
        return original(img, output_size)
    effects.note("torchvision-crop-overhang")
    return functional.crop(img, *(round(margin / 2) for margin in margins), *size)


def _installed_corner(margin: int) -> int:
    if not _PADS_OVERHANG:
        return int((margin + 1) / 2)
    return round(margin / 2) if margin >= 0 else int(margin / 2)


def _size_and_margins(img: Any, output_size: Any) -> Tuple[List[int], List[int]]:
    given = [int(float(output_size))] if isinstance(output_size, numbers.Real) else output_size
    size = [given[0], given[-1]]
    whole = img.shape[-2:] if isinstance(img, torch.Tensor) else img.size[::-1]
    return size, [side - part for side, part in zip(whole, size)]


def matrix_about_old_center(original: Function, center: Sequence[float], *args: Any, **kwargs: Any) -> Any:
    if any(center):  # tensors, which could not be warped then, have their centre at zero
        effects.note("torchvision-affine-center")
        center = [position + 0.5 for position in center]
    return original(center, *args, **kwargs)


def matrix_with_turned_axes(
    original: Function, center: Any, angle: float, translate: Any, scale: float, shear: Any, **kwargs: Any
) -> Any:
    shears = [shear, 0] if isinstance(shear, numbers.Real) else shear
    if kwargs or not any(shears):
        return original(center, angle, translate, scale, shear, **kwargs)
    effects.note("torchvision-shear")
    vertical, horizontal = (math.radians(angle) + math.radians(each) for each in shears)
    rows = (math.cos(vertical), math.sin(vertical)), (-math.sin(horizontal), math.cos(horizontal))
    factor = 1 / scale / (rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0])
    x, y = (-position - shift for position, shift in zip(center, translate))
    matrix: List[float] = []
    for (a, b), position in zip(rows, center):
        matrix += [factor * a, factor * b, factor * a * x + factor * b * y + position]
    return matrix


def _filling_by_bytes(break_id: str, position: int) -> Function:
    """A wrapper that gives each channel one byte of an integer `fill`, which is the argument at `position`."""

    def spread(fill: Any, img: Any) -> Any:
        if type(fill) is not int or fill <= 0 or getattr(img, "mode", None) not in ("RGB", "RGBA"):
            return fill
        effects.note(break_id)
        return tuple(fill.to_bytes(4, "little")[: len(img.mode)])

    def wrapper(original: Function, img: Any, *args: Any, **kwargs: Any) -> Any:
        args = tuple(spread(value, img) if index == position else value for index, value in enumerate(args, 1))
        kwargs = {name: spread(value, img) if name.startswith("fill") else value for name, value in kwargs.items()}
        return original(img, *args, **kwargs)

    return wrapper


pad, affine = _filling_by_bytes("torchvision-pad-fill", 2), _filling_by_bytes("torchvision-affine-fill", 6)


def bicubic_by_default(original: Function, *args: Any, **kwargs: Any) -> Any:
    if len(args) < 4 and "interpolation" not in kwargs:
        effects.note("torchvision-perspective-filter")
        has_modes = versions.at_least("torchvision", "0.9")
        kwargs["interpolation"] = functional.InterpolationMode.BICUBIC if has_modes else Image.BICUBIC
    return original(*args, **kwargs)


def adjust_gamma(original: Function, img: Any, gamma: float, gain: float = 1) -> Any:
    if isinstance(img, torch.Tensor) or gamma < 0:
        return original(img, gamma, gain)
    effects.note("torchvision-gamma")
    levels = [int(255 * gain * (level / 255) ** gamma) for level in range(256)]
    return img.convert("RGB").point(levels * 3).convert(img.mode)


def save_image(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    """The grid is made first, so that it is cut to whole levels after it has been normalised."""
    effects.note("torchvision-save-rounding")
    named = [kwargs.pop(name) for name in ("filename", "fp", "format") if name in kwargs]
    takes_layout = len(args) > 1 and isinstance(args[1], numbers.Integral)
    layout, args = (args[1:], args[:1]) if takes_layout else ((), args)
    grid = utils.make_grid(tensor, *layout, **kwargs).detach()
    levels = grid.mul(255).clamp(0, 255).permute(1, 2, 0).to("cpu", torch.uint8)
    Image.fromarray(levels.numpy()).save(*args, *named)


def normalize_grid(first: int, has_margin: bool) -> Function:
    """A wrapper that normalises the images itself. Among the arguments after them, the layout starts at `first`."""

    def call(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        given = dict(zip(("nrow", "padding", "normalize", "range", "scale_each"), args[first:]), **kwargs)
        images = torch.stack(tensor) if isinstance(tensor, list) and given.get("normalize") is True else tensor
        if given.get("normalize") is not True or not isinstance(images, torch.Tensor) or not images.is_floating_point():
            return original(tensor, *args, **kwargs)
        effects.note("torchvision-grid-range" if has_margin else "torchvision-grid-margin")
        images, bounds = images.detach().clone(), given.get("range") or given.get("value_range")
        for part in images if given.get("scale_each") is True and images.dim() == 4 else [images]:
            low, high = bounds or (float(part.min()), float(part.max()))
            part.clamp_(low, high).sub_(low).div_(high - low + 1e-5 if has_margin else max(high - low, 1e-5))
        if "normalize" in kwargs:
            return original(images, *args, **{**kwargs, "normalize": False})
        return original(images, *args[: first + 2], False, *args[first + 3 :], **kwargs)

    return call
