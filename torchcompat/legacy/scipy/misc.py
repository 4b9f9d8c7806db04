"""The image functions of `scipy.misc`. All of them stretch anything but bytes to 0..255."""

from typing import Any, Optional

import numpy as np
from PIL import Image, ImageFilter

from torchcompat.legacy.pillow import premultiplied

__all__ = ["bytescale", "fromimage", "imfilter", "imread", "imresize", "imrotate", "imsave", "imshow", "toimage"]

_RESAMPLING = {
    "nearest": Image.NEAREST,
    "lanczos": Image.LANCZOS,
    "bilinear": Image.BILINEAR,
    "bicubic": Image.BICUBIC,
    "cubic": Image.BICUBIC,
}
_COLOUR_MODES = {3: ("RGB", "YCbCr"), 4: ("RGBA", "CMYK")}


def imread(name: Any, flatten: bool = False, mode: Optional[str] = None) -> Any:
    with Image.open(name) as image:
        pixels = fromimage(image, flatten, mode)
        # Pillow used to open 16-bit grey PNGs with 32 bits.
        return pixels.astype(np.int32) if image.format == "PNG" and not mode and pixels.dtype == np.uint16 else pixels


def ndimage_imread(fname: Any, flatten: bool = False, mode: Optional[str] = None) -> Any:
    return imread(fname, flatten, mode)


def factorialk(n: int, k: int, exact: bool = True) -> Any:
    from scipy import special

    return special.factorialk(n, k, exact=exact)


def imsave(name: Any, arr: Any, format: Optional[str] = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imshow(arr: Any) -> None:
    toimage(arr).show()


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: Optional[str] = None) -> Any:
    """`size` is a percentage if an integer, a factor if a float, and otherwise (height, width)."""
    image = toimage(arr, mode=mode)
    if isinstance(size, (int, np.signedinteger)):
        size = size / 100
    if isinstance(size, (float, np.floating)):
        size = [int(side * float(size)) for side in (image.height, image.width)]
    width, height, method = size[1], size[0], _RESAMPLING[interp]
    if (width, height) == image.size:
        return fromimage(image)
    # Each pass rounds, and Pillow 13 chooses their order.
    return fromimage(
        premultiplied(image, lambda im: im.resize((width, im.height), method).resize((width, height), method))
    )


def imrotate(arr: Any, angle: float, interp: str = "bilinear") -> Any:
    image, method = toimage(arr), _RESAMPLING[interp]
    if angle % 180 == 0:
        return fromimage(image.rotate(angle, method))
    return fromimage(premultiplied(image, lambda im: im.rotate(angle, method)))


def imfilter(arr: Any, ftype: str) -> Any:
    kernel = getattr(ImageFilter, ftype.upper(), None)
    if kernel is None:
        raise ValueError(f"there is no filter called {ftype!r}")
    return fromimage(toimage(arr).filter(kernel))


def fromimage(im: Any, flatten: bool = False, mode: Optional[str] = None) -> Any:
    if not isinstance(im, Image.Image):
        raise TypeError(f"expected a PIL image, not {type(im).__name__}")
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if mode not in (None, im.mode):
        im = im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def toimage(
    arr: Any,
    high: Any = 255,
    low: Any = 0,
    cmin: Any = None,
    cmax: Any = None,
    pal: Any = None,
    mode: Optional[str] = None,
    channel_axis: Optional[int] = None,
) -> Any:
    data = np.asarray(arr)
    if np.iscomplexobj(data):
        raise ValueError("an image cannot hold complex numbers")
    if data.ndim != 2:
        data = _channels_last(data, channel_axis)
        modes = _COLOUR_MODES[data.shape[2]]
        if mode not in (None, *modes):
            raise ValueError(f"mode {mode!r} does not fit {data.shape[2]} channels")
        return _image(mode or modes[0], bytescale(data, cmin, cmax, high, low))
    if mode == "F":
        return _image(mode, data.astype(np.float32))
    if mode == "1":
        return _image(mode, data > high)
    if mode == "I":
        cmin, span = _limits(data, cmin, cmax)
        return _image(mode, ((data * 1.0 - cmin) * (high - low) / span + low).astype(np.uint32))
    if mode not in (None, "L", "P"):
        raise ValueError(f"mode {mode!r} does not fit one channel")
    image = _image("L", bytescale(data, cmin, cmax, high, low))
    if pal is not None or mode == "P":
        image.putpalette(np.asarray(np.arange(256).repeat(3) if pal is None else pal).astype(np.uint8).tobytes())
    return image


def bytescale(data: Any, cmin: Any = None, cmax: Any = None, high: Any = 255, low: Any = 0) -> Any:
    if data.dtype == np.uint8:
        return data
    if not 0 <= low <= high <= 255:
        raise ValueError(f"expected 0 <= low <= high <= 255, but low is {low} and high is {high}")
    cmin, span = _limits(data, cmin, cmax)
    if span < 0:
        raise ValueError("cmax is less than cmin")
    if data.dtype.kind in "iu" and isinstance(cmin, int) and not _fits(cmin, data.dtype):
        data = data.astype(np.int64)  # as numpy 1 widened it
    stretched = (data - cmin) * (float(high - low) / (span or 1)) + low
    return (stretched.clip(low, high) + 0.5).astype(np.uint8)


def _limits(data: Any, cmin: Any, cmax: Any) -> Any:
    """The lower limit and the span as Python numbers, which every numpy combines with an array in the same way."""
    cmin = np.asarray(data.min() if cmin is None else cmin)
    cmax = np.asarray(data.max() if cmax is None else cmax)
    return cmin.item(), (cmax - cmin).item()


def _fits(number: int, dtype: Any) -> bool:
    return bool(np.iinfo(dtype).min <= number <= np.iinfo(dtype).max)


def _channels_last(data: Any, axis: Optional[int]) -> Any:
    """With no axis given, the channels are the first axis of length 3, or else of length 4."""
    if axis is None:
        axis = next((data.shape.index(length) for length in _COLOUR_MODES if length in data.shape), 0)
    if data.ndim != 3 or data.shape[axis] not in _COLOUR_MODES:
        raise ValueError(f"an image has two axes, or three with 3 or 4 channels; this array has shape {data.shape}")
    return np.moveaxis(data, axis, 2)


def _image(mode: str, pixels: Any) -> Any:
    return Image.frombytes(mode, (pixels.shape[1], pixels.shape[0]), pixels.tobytes())
