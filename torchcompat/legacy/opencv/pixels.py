"""OpenCV's functions that give other pixels than they did."""

import functools
from typing import Any

import cv2
import numpy as np

from torchcompat import effects
from torchcompat._typing import Function

_LUMA = (1868, 9617, 4899)  # of blue, green and red, in 16384ths
_LUMA_OF = {
    **dict.fromkeys((cv2.COLOR_BGR2GRAY, cv2.COLOR_BGRA2GRAY), _LUMA),
    **dict.fromkeys((cv2.COLOR_RGB2GRAY, cv2.COLOR_RGBA2GRAY), _LUMA[::-1]),
}
# The hue of a full turn, and 1 if red comes first.
_FROM_HSV = {
    cv2.COLOR_HSV2BGR: (180, -1),
    cv2.COLOR_HSV2RGB: (180, 1),
    cv2.COLOR_HSV2BGR_FULL: (255, -1),
    cv2.COLOR_HSV2RGB_FULL: (255, 1),
}
_BLOCK = 16  # fractions were cut off in a row's whole blocks, and rounded in the rest


def _is_bytes(image: Any) -> bool:
    return isinstance(image, np.ndarray) and image.dtype == np.uint8


def _restored(result: Any, old: Any, break_id: str) -> None:
    """In place, since the result may be the caller's `dst`."""
    if not np.array_equal(result, old):
        effects.note(break_id)
        result[...] = old


def to_grey(original: Function, src: Any, code: Any, *args: Any, **kwargs: Any) -> Any:
    result = original(src, code, *args, **kwargs)
    if code in _LUMA_OF and _is_bytes(src):
        total = sum(src[..., band] * np.array([weight], np.int32) for band, weight in enumerate(_LUMA_OF[code]))
        _restored(result, total + 8192 >> 14, "opencv-grey")
    return result


def from_hsv(original: Function, src: Any, code: Any, *args: Any, **kwargs: Any) -> Any:
    """In float32, and in the old order of operations, since the last bit decides where a fraction is cut off."""
    if code not in _FROM_HSV or not _is_bytes(src) or src.shape[2:] != (3,):
        return original(src, code, *args, **kwargs)
    hue, saturation, value = (np.dstack([src[..., band]] * 3) for band in range(3))
    result = original(src, code, *args, **kwargs)
    levels = np.arange(256, dtype=np.float32) * np.float32(1 / 255)
    colours = cv2.LUT(value, levels) * (1 - cv2.LUT(saturation, levels) * cv2.LUT(hue, _shortfalls(code))) * 255
    left_over = colours[:, src.shape[1] // _BLOCK * _BLOCK :]
    np.rint(left_over, out=left_over)
    _restored(result[..., :3], colours.astype(np.uint8), "opencv-hsv")
    return result


@functools.lru_cache(maxsize=None)
def _shortfalls(code: int) -> Any:
    """For each hue and channel, how far the channel lies below the value at full saturation."""
    full_turn, direction = _FROM_HSV[code]
    fraction, sixth = np.modf(np.arange(256, dtype=np.float32) * (np.float32(6) / np.float32(full_turn)))
    red = np.stack([0 * fraction, fraction, 0 * fraction + 1, 0 * fraction + 1, 1 - fraction, 0 * fraction])
    channels = [red[(sixth.astype(int) - lag) % 6, np.arange(256)] for lag in (0, 2, 4)]
    return np.dstack(channels[::direction])


def gaussian_blur(original: Function, src: Any, ksize: Any, sigmaX: Any, *args: Any, **kwargs: Any) -> Any:
    if not _is_bytes(src):
        return original(src, ksize, sigmaX, *args, **kwargs)
    options = dict(zip(("dst", "sigmaY", "borderType"), args), **kwargs)
    source = src if options.get("dst") is None else src.copy()
    result = original(src, ksize, sigmaX, *args, **kwargs)
    border = options.get("borderType", cv2.BORDER_DEFAULT)
    sigmas = sigmaX, options["sigmaY"] if options.get("sigmaY", 0) > 0 else sigmaX
    # Along an axis of one pixel there was no blur, unless the border was a constant.
    sizes = (1 if side == 1 and border else int(size) for size, side in zip(ksize or (0, 0), src.shape[1::-1]))
    total = cv2.sepFilter2D(source, cv2.CV_64F, *map(_kernel, sizes, map(float, sigmas)), borderType=border)
    _restored(result, np.minimum(total + 0.5, 255).astype(np.uint8), "opencv-blur")
    return result


def _kernel(size: int, sigma: float) -> Any:
    size = size if size > 0 else round(sigma * 6 + 1) | 1
    if sigma <= 0 and size > 7:  # the smaller ones come from a table
        sigma = 0.15 * size + 0.35
    return np.rint(cv2.getGaussianKernel(size, sigma) * 256) / 256


def resize(original: Function, *args: Any, **kwargs: Any) -> Any:
    method = args[5] if args[5:] else kwargs.get("interpolation")
    if method != cv2.INTER_CUBIC or not cv2.ipp.useIPP():
        return original(*args, **kwargs)
    effects.note("opencv-cubic")
    cv2.ipp.setUseIPP(False)  # for this thread alone
    try:
        return original(*args, **kwargs)
    finally:
        cv2.ipp.setUseIPP(True)


def with_first_channel(original: Function, *args: Any, **kwargs: Any) -> Any:
    operands = args[:2]
    has_channels = any(isinstance(each, np.ndarray) and each.shape[2:] in ((2,), (3,), (4,)) for each in operands)
    if has_channels and any(isinstance(each, (int, float)) for each in operands):
        effects.note("opencv-scalars")
        operands = tuple((each, 0, 0, 0) if isinstance(each, (int, float)) else each for each in operands)
    return original(*operands, *args[2:], **kwargs)
