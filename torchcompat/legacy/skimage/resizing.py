"""scikit-image's `resize` and the like, whose defaults changed in 0.15 and whose method changed in 0.19."""

from typing import Any, Dict, Sequence

import numpy as np
from scipy import ndimage
from skimage import img_as_float, transform

from torchcompat import effects, versions
from torchcompat._typing import Function

_RESIZE = ("order", "mode", "cval", "clip", "preserve_range", "anti_aliasing", "anti_aliasing_sigma")
_RESCALE = (*_RESIZE[:5], "multichannel", *_RESIZE[5:])
_NDIMAGE_MODES = {"edge": "nearest", "symmetric": "reflect", "reflect": "mirror"}


def _options(names: Sequence[str], args: Sequence[Any], kwargs: Dict[str, Any]) -> Dict[str, Any]:
    return {name: value for name, value in (*zip(names, args), *kwargs.items()) if value is not None}


def _with_first_defaults(image: Any, options: Dict[str, Any]) -> Any:
    if not {"mode", "anti_aliasing"} <= set(options):
        effects.note("skimage-resize-defaults")
    options.update({"order": 1, "mode": "constant", "anti_aliasing": False, **options})
    return image.astype(float) if image.dtype == bool else image


def resize_defaults(original: Function, image: Any, output_shape: Any, *args: Any, **kwargs: Any) -> Any:
    options = _options(_RESIZE, args, kwargs)
    return original(_with_first_defaults(image, options), output_shape, **options)


def rescale_defaults(original: Function, image: Any, scale: Any, *args: Any, **kwargs: Any) -> Any:
    options = _options(_RESCALE, args, kwargs)
    has_channels = options.pop("multichannel", image.ndim == 3)
    if has_channels and "channel_axis" not in options:
        effects.note("skimage-resize-defaults")
        options.update(_channels_last())
    return original(_with_first_defaults(image, options), scale, **options)


def pyramid_defaults(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    if image.ndim == 3 and not {"multichannel", "channel_axis"} & set(kwargs):
        effects.note("skimage-resize-defaults")
        kwargs.update(_channels_last())
    return original(image, *args, **kwargs)


def _channels_last() -> Dict[str, Any]:
    return {"channel_axis": -1} if versions.at_least("scikit-image", "0.19") else {"multichannel": True}


def resize(original: Function, image: Any, output_shape: Any, *args: Any, **kwargs: Any) -> Any:
    options = _options(_RESIZE, args, kwargs)
    if _is_unchanged(image, options):
        return original(image, output_shape, **options)
    effects.note("skimage-resize-method")
    return _resized(image, output_shape, **options)


def rescale(original: Function, image: Any, scale: Any, *args: Any, **kwargs: Any) -> Any:
    options = _options(_RESCALE, args, kwargs)
    if _is_unchanged(image, options) or options.get("channel_axis") not in (None, -1, image.ndim - 1):
        return original(image, scale, **options)
    effects.note("skimage-resize-method")
    has_channels = [options.pop("multichannel", False), options.pop("channel_axis", None) is not None]
    shape = np.round(np.multiply(scale, image.shape[:-1] if any(has_channels) else image.shape))
    return _resized(image, np.maximum(shape, 1), **options)


def in_floats(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    """`rotate` and `warp`, whose result has the image's type only for `order=0`."""
    result = original(image, *args, **kwargs)
    if result.dtype.kind in "fb":
        return result
    effects.note("skimage-resize-method")
    return original(_floats(image, kwargs.get("preserve_range", False)), *args, **kwargs)


def _is_unchanged(image: Any, options: Dict[str, Any]) -> bool:
    is_linear = options.get("order", 1) == 1 and options.get("mode") != "constant"
    return is_linear and (image.dtype.kind == "f" or not options.get("anti_aliasing", True))


def _floats(image: Any, preserve_range: bool) -> Any:
    return image.astype(float) if preserve_range and image.dtype != np.float32 else img_as_float(image)


def _resized(
    image: Any,
    output_shape: Any,
    order: Any = None,
    mode: str = "reflect",
    cval: Any = 0,
    clip: bool = True,
    preserve_range: bool = False,
    anti_aliasing: Any = None,
    anti_aliasing_sigma: Any = None,
) -> Any:
    """As 0.18 did it: a blur in the image's own type, and then an affine warp."""
    shape = tuple(int(side) for side in output_shape)
    image = image.reshape(image.shape + (1,) * (len(shape) - image.ndim))
    shape += image.shape[len(shape) :]
    factors, is_mask = np.divide(image.shape, shape), image.dtype == bool
    order = int(not is_mask) if order is None else order
    if not is_mask if anti_aliasing is None else anti_aliasing:
        sigma = np.maximum(0, (factors - 1) / 2) if anti_aliasing_sigma is None else anti_aliasing_sigma
        image = ndimage.gaussian_filter(image, sigma, mode=_NDIMAGE_MODES.get(mode, mode), cval=cval)
    image = _floats(image, preserve_range)
    if image.ndim in (2, 3) and shape[2:] == image.shape[2:]:
        down, across = factors[:2]
        matrix = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
        result = transform.warp(image, matrix, output_shape=shape[:2], order=order, mode=mode, cval=cval, clip=False)
    else:
        axes = [factor * (np.arange(side) + 0.5) - 0.5 for factor, side in zip(factors, shape)]
        places = np.meshgrid(*axes, indexing="ij")
        result = ndimage.map_coordinates(image, places, order=order, mode=_NDIMAGE_MODES.get(mode, mode), cval=cval)
    if clip and order:
        is_outside = (result == cval) & (mode == "constant")
        result = np.where(is_outside, result, result.clip(image.min(), image.max()))
    return result
