"""scikit-image's files and filters that have other pixels than they did."""

import os
from typing import Any

import numpy as np
from skimage.util import img_as_ubyte, img_as_uint

from torchcompat import effects
from torchcompat._typing import Function

_BY_PILLOW = (".bmp", ".jpeg", ".jpg", ".png")


def _extension(name: Any) -> str:
    return os.path.splitext(name)[1].lower() if isinstance(name, (str, os.PathLike)) else ""


def imsave(original: Function, fname: Any, arr: Any, *args: Any, **kwargs: Any) -> Any:
    pixels = np.asarray(arr)
    is_float = pixels.dtype.kind == "f"
    was_refused = not pixels.size or (is_float and np.abs(pixels).max() > 1)
    if pixels.dtype == np.uint8 or _extension(fname) not in _BY_PILLOW or args or kwargs.get("plugin") or was_refused:
        return original(fname, arr, *args, **kwargs)
    effects.note("skimage-file-depth")
    is_grey_png = pixels.ndim == 2 and _extension(fname) == ".png"
    if pixels.dtype == bool or (is_grey_png and not is_float and 0 <= pixels.min() <= pixels.max() < 256):
        return original(fname, pixels.astype(np.uint8), **kwargs)
    return original(fname, (img_as_uint if is_grey_png else img_as_ubyte)(pixels), **kwargs)


def imread(original: Function, fname: Any, *args: Any, **kwargs: Any) -> Any:
    from PIL import Image

    pixels = original(fname, *args, **kwargs)
    if args or any(kwargs.values()) or _extension(fname) not in _BY_PILLOW or not os.path.isfile(fname):
        return pixels
    with Image.open(fname) as image:
        mode = {"1": "L", "LA": "RGBA", "CMYK": "RGB"}.get(image.mode)
        if image.mode == "P":
            lowest, highest = image.getextrema()
            colours = np.reshape(image.getpalette(), (-1, 3))[lowest : highest + 1]
            mode = "L" if (colours == colours[:, :1]).all() else "RGBA" if "transparency" in image.info else None
        if not mode:
            return pixels
        effects.note("skimage-file-depth")
        return np.array(image.convert(mode))


def median(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    if np.ndim(image) == 2 and len(args) < 3 and not {"behavior", "mode", "cval"} & set(kwargs):
        effects.note("skimage-median")
        kwargs["behavior"] = "rank"
        if (args[0] if args else kwargs.get("selem", kwargs.get("footprint"))) is None:
            kwargs.pop("selem", None)
            args = (np.ones((3, 3), np.uint8), *args[1:])
    return original(image, *args, **kwargs)


def with_blank_border(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    edges = original(image, *args, **kwargs)
    if edges.ndim == 2 and set(kwargs) <= {"mask"}:
        effects.note("skimage-edges")
        edges[[0, -1]] = edges[:, [0, -1]] = 0
    return edges


def naming_orientation(text: str) -> Function:
    def install(module: Any) -> None:
        todays = module.RegionProperties.orientation

        def orientation(region: Any) -> Any:
            effects.note_inexact(text)
            return todays.fget(region)

        module.RegionProperties.orientation = property(orientation, doc=todays.__doc__)

    return install
