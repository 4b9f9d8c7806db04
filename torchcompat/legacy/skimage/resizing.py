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


def _with_old_defaults(image: Any, options: Dict[str, Any]) -> Any:
    if not {"mode", "anti_aliasing"} <= set(options):
        effects.note("skimage-resize-defaults")
    options.update({"order": 1, "mode": "constant", "anti_aliasing": False, **options})
    return image.astype(float) if image.dtype == bool else image


def resize_defaults(original: Function, image: Any, output_shape: Any, *args: Any, **kwargs: Any) -> Any:
    options = _options(_RESIZE, args, kwargs)
    image = _with_old_defaults(image, options)
    return original(_blurred(image, output_shape, options), output_shape, **options)


def rescale_defaults(original: Function, image: Any, scale: Any, *args: Any, **kwargs: Any) -> Any:
    options = _options(_RESCALE, args, kwargs)
    has_channels = options.pop("multichannel", image.ndim == 3)
    if has_channels and "channel_axis" not in options:
        effects.note("skimage-resize-defaults")
        options.update(_channels_last())
    image = _with_old_defaults(image, options)
    if "channel_axis" not in kwargs:
        image = _blurred(image, _scaled(image, scale, has_channels), options)
    return original(image, scale, **options)


def _blurred(image: Any, shape: Any, options: Dict[str, Any]) -> Any:
    """0.14 passed the mode on to `ndimage` as it was, and there "reflect" repeats the border's pixel."""
    if not options["anti_aliasing"] or options["mode"] != "reflect" or len(shape) > image.ndim:
        return image
    effects.note("skimage-resize-defaults")
    factors = np.divide(image.shape, (*shape, *image.shape[len(shape) :]))
    options["anti_aliasing"] = False
    return ndimage.gaussian_filter(image, options.pop("anti_aliasing_sigma", _sigma(factors)), mode="reflect")


def _sigma(factors: Any) -> Any:
    return np.maximum(0, (factors - 1) / 2)


def _scaled(image: Any, scale: Any, has_channels: bool) -> Any:
    return np.maximum(np.round(np.multiply(scale, image.shape[:-1] if has_channels else image.shape)), 1)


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
    return _resized(image, _scaled(image, scale, any(has_channels)), **options)


def warp_as_floats(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    """`rotate` and `warp`, whose result has the image's type only for `order=0`."""
    result = original(image, *args, **kwargs)
    if result.dtype.kind in "fb":
        return result
    effects.note("skimage-resize-method")
    preserve_range = args[7] if args[7:] else kwargs.get("preserve_range", False)
    return original(_floats(image, preserve_range), *args, **kwargs)


def _is_unchanged(image: Any, options: Dict[str, Any]) -> bool:
    is_linear = options.get("order", 1) == 1 and options.get("mode") != "constant"
    return is_linear and (image.dtype.kind == "f" or not options.get("anti_aliasing", True))


def _floats(image: Any, preserve_range: bool) -> Any:
    return image.astype(float) if preserve_range and image.dtype != np.float32 else img_as_float(image)


def _falls_between_pixels(old: int, new: int) -> bool:
    return any(old * (2 * index + 1) % (2 * new) == 0 for index in range(new))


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
        sigma = _sigma(factors) if anti_aliasing_sigma is None else anti_aliasing_sigma
        image = ndimage.gaussian_filter(image, sigma, mode=_NDIMAGE_MODES.get(mode, mode), cval=cval)
    image = _floats(image, preserve_range)
    if image.ndim in (2, 3) and shape[2:] == image.shape[2:]:
        if order == 0 and any(map(_falls_between_pixels, image.shape[:2], shape)):
            effects.warn_inexact("with order=0, the old resize chose between two equally near pixels by rounding error")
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
