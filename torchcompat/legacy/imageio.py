"""What imageio's plugins for Pillow did up to 2.27. Those for still images are kept, under names such as "PNG-PIL"."""

import os
from typing import Any, Optional

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function

_PLUGINS = {"png": "PNG-PIL", "jpg": "JPEG-PIL", "jpeg": "JPEG-PIL", "bmp": "BMP-PIL"}
_ORIENTATION = 0x0112  # the tag in EXIF


def _extension(uri: Any, format: Optional[str]) -> str:
    path = os.fspath(uri) if isinstance(uri, (str, os.PathLike)) else getattr(uri, "name", "")
    return str(format or path).rpartition(".")[2].lower()


def _as_storable(image: Any, extension: str) -> Any:
    from imageio.core import image_as_uint

    if extension not in (*_PLUGINS, "gif"):
        return image
    given = pixels = np.asarray(image)
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    keeps_16_bits = extension == "png" and pixels.dtype == np.uint16 and pixels.ndim == 2
    if pixels.dtype != np.uint8 and pixels.dtype.kind in "fiu" and not keeps_16_bits:
        pixels = image_as_uint(pixels, bitdepth=8)
    if pixels is not given:
        effects.note("imageio-conversion")
    return pixels


def write(original: Function, uri: Any, im: Any, format: Any = None, **kwargs: Any) -> Any:
    return original(uri, _as_storable(im, _extension(uri, format)), format, **kwargs)


def write_frames(original: Function, uri: Any, ims: Any, format: Any = None, **kwargs: Any) -> Any:
    if _extension(uri, format) == "gif":
        ims = [_as_storable(frame, "gif") for frame in ims]
    return original(uri, ims, format, **kwargs)


def append_frame(original: Function, self: Any, im: Any, *args: Any, **kwargs: Any) -> Any:
    return original(self, _as_storable(im, _extension("", self.request.extension)), *args, **kwargs)


def write_for_skimage(original: Function, fname: Any, arr: Any, *args: Any, **kwargs: Any) -> Any:
    return original(fname, _as_storable(arr, _extension(fname, None)), *args, **kwargs)


def read_with_keywords(original: Function, uri: Any, format: Any = None, **kwargs: Any) -> Any:
    if {"as_gray", "ignoregamma"} & set(kwargs) and not str(format).upper().endswith("-PIL"):
        effects.note("imageio-keywords")
        if not kwargs.pop("ignoregamma", True):
            kwargs["apply_gamma"] = True
        if kwargs.pop("as_gray", False):
            kwargs.pop("pilmode", None)
            kwargs["mode"] = "F"
    return original(uri, format, **kwargs)


def read(original: Function, uri: Any, format: Any = None, **kwargs: Any) -> Any:
    from PIL import Image

    has_only_old_keywords = set(kwargs) <= {"pilmode", "as_gray", "exifrotate", "ignoregamma"}
    if (
        has_only_old_keywords
        and _extension(uri, format) in _PLUGINS
        and isinstance(uri, (str, os.PathLike))
        and os.path.isfile(uri)
    ):
        with Image.open(uri) as image:
            is_rotated = image.format == "JPEG" and image.getexif().get(_ORIENTATION, 1) != 1
            if is_rotated or image.mode in ("1", "P", "LA"):
                effects.note("imageio-defaults")
                format = f"{image.format}-PIL"
    return original(uri, format, **kwargs)


def with_gif_timing_in_seconds(original: Function, uri: Any, *args: Any, **kwargs: Any) -> Any:
    format = next((each for each in args if isinstance(each, str)), kwargs.get("format"))
    if _extension(uri, format) == "gif":
        effects.note("imageio-defaults")
        rate = kwargs.pop("fps", 10)
        seconds = kwargs.get("duration") or 1 / rate
        kwargs.update(duration=np.multiply(seconds, 1000).tolist(), loop=kwargs.get("loop", 0))
    return original(uri, *args, **kwargs)
