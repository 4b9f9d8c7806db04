"""Pillow's old defaults, and its measures of text."""

import inspect
from typing import Any, Dict, Optional, Tuple

from PIL import Image

from torchcompat import effects
from torchcompat._typing import Function

Size = Tuple[int, int]

_COLOUR_MODES = ("RGB", "RGBA", "RGBX", "CMYK", "P")
_PREMULTIPLIED_MODES = {"LA": "La", "RGBA": "RGBa"}
_LUMA = (19595, 38470, 7471)  # of red, green and blue, in 65536ths


def is_image(value: Any) -> bool:
    return isinstance(value, Image.Image)


def resize(original: Function, self: Any, size: Any, *args: Any, **kwargs: Any) -> Any:
    options = dict(zip(("resample", "box", "reducing_gap"), args), **kwargs)
    if tuple(size) == self.size and "box" not in options:
        return original(self, size, *args, **kwargs)
    return _with_nearest("resample", lambda image, **options: original(image, size, **options), self, options)


def premultiplied(image: Any, change: Function) -> Any:
    """Pillow 6 premultiplied by alpha for any resampling, even nearest, which rounds the colours."""
    weighted = _PREMULTIPLIED_MODES.get(image.mode)
    return change(image.convert(weighted)).convert(image.mode) if weighted else change(image)


def fit(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    return _with_nearest("method", original, image, dict(zip(("size", "method", "bleed", "centering"), args), **kwargs))


def pad(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    if len(args) > 1 or "method" in kwargs:
        return original(image, *args, **kwargs)
    effects.note("pillow-resize-filter")
    return original(image, *args, **kwargs, method=Image.NEAREST)


def scale(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    return _with_nearest("resample", original, image, dict(zip(("factor", "resample"), args), **kwargs))


def _with_nearest(keyword: str, resize: Function, image: Any, options: Dict[str, Any]) -> Any:
    is_default = options.get(keyword) is None and image.mode not in ("1", "P")  # these modes always use nearest
    is_premultiplied = options.get(keyword) == Image.NEAREST and image.mode in _PREMULTIPLIED_MODES
    if not (is_default or is_premultiplied) or options.get("factor") == 1 or options.get("size") == image.size:
        return resize(image, **options)
    effects.note("pillow-resize-filter")
    return premultiplied(image, lambda image: resize(image, **{**options, keyword: Image.NEAREST}))


def convert(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    converted = original(self, *args, **kwargs)
    has_matrix = args[1] if args[1:] else kwargs.get("matrix")
    if converted.mode not in ("L", "LA", "I") or self.mode not in _COLOUR_MODES or has_matrix or 0 in self.size:
        return converted
    import numpy as np

    colours = np.asarray(original(self, "RGB") if self.mode in ("P", "CMYK") else self)
    luma = sum(colours[..., band] * np.array([weight], np.int32) for band, weight in enumerate(_LUMA)) >> 16
    pixels = np.array(converted)
    grey = pixels[..., 0] if converted.mode == "LA" else pixels
    if (grey != luma).any():
        effects.note("pillow-grey-rounding")
        grey[...] = luma
        converted.frombytes(pixels.tobytes())
    return converted


def read_grey(original: Function, uri: Any, *args: Any, **kwargs: Any) -> Any:
    """imageio's `imread`, whose own call of `convert` has no shim."""
    if kwargs.get("pilmode") != "L" or kwargs.get("as_gray"):
        return original(uri, *args, **kwargs)
    import numpy as np

    colours = Image.fromarray(np.asarray(original(uri, *args, **{**kwargs, "pilmode": "RGB"})))
    return np.array(convert(inspect.unwrap(Image.Image.convert), colours, "L"))


def naming_palette(text: str) -> Function:
    def wrapper(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
        converted = original(self, *args, **kwargs)
        is_adaptive = args[3] if args[3:] else kwargs.get("palette")
        if (self.mode, converted.mode) == ("RGB", "P") and not is_adaptive:
            effects.note_inexact(text)
        return converted

    return wrapper


def width_first(original: Function, self: Any, size: Any, *args: Any, **kwargs: Any) -> Any:
    options = {**dict(zip(("resample", "box", "reducing_gap"), args)), **kwargs}
    (width, height), resample = size, options.get("resample")
    left, top, right, bottom = options.get("box") or (0, 0, *self.size)
    goes_height_first = width != self.width and self.height - height > max(0, 2 * (self.width - width))
    # Pillow resizes an image with alpha by calling this method again, on premultiplied colours.
    is_one_pass = resample == Image.NEAREST or self.mode in ("1", "P", "LA", "RGBA")
    if not goes_height_first or is_one_pass or options.get("reducing_gap"):
        return original(self, size, *args, **kwargs)
    effects.note("pillow-resize-order")
    narrowed = original(self, (width, self.height), resample, (left, 0, right, self.height))
    return original(narrowed, (width, height), resample, (0, top, width, bottom))


def open_with_32_bits(original: Function, *args: Any, **kwargs: Any) -> Any:
    image = original(*args, **kwargs)
    if (image.format, image.mode) != ("PNG", "I;16"):
        return image
    effects.note("pillow-png-depth")
    with image:
        wide = image.convert("I")
    wide.format, wide.filename = image.format, image.filename
    return wide


def save(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(self, *args, **kwargs)
    except OSError as error:
        if "cannot write mode I as PNG" not in str(error):
            raise
    effects.note("pillow-png-integers")
    return original(self.convert("I;16"), *args, **kwargs)


def rectangle(original: Function, self: Any, xy: Any, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(self, xy, *args, **kwargs)
    except ValueError as error:
        if "must be greater than or equal to" not in str(error):
            raise
    effects.note("pillow-rectangle-corners")
    x0, y0, x1, y1 = xy if len(xy) == 4 else (*xy[0], *xy[1])
    return original(self, (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)), *args, **kwargs)


def font_getsize(_: Optional[Function], self: Any, text: Any, *args: Any, **kwargs: Any) -> Size:
    effects.note("pillow-text-size")
    left, _top, right, bottom = self.getbbox(text, "", *args, **kwargs)
    return right - min(left, 0), bottom + (args[3] if args[3:] else kwargs.get("stroke_width", 0))


def font_getoffset(_: Optional[Function], self: Any, text: Any) -> Size:
    effects.note("pillow-text-size")
    left, top = self.getbbox(text)[:2]
    return left, top


def font_getsize_multiline(
    _: Optional[Function], self: Any, text: Any, direction: Any = None, spacing: int = 4, *args: Any, **kwargs: Any
) -> Size:
    lines = text.split("\n" if isinstance(text, str) else b"\n")
    width = max(font_getsize(None, self, line, direction, *args, **kwargs)[0] for line in lines)
    return width, len(lines) * (font_getsize(None, self, "A", direction, *args, **kwargs)[1] + spacing) - spacing


def textsize(_: Optional[Function], self: Any, text: Any, font: Any = None, *args: Any, **kwargs: Any) -> Size:
    options = {**dict(zip(("spacing", "direction", "features", "language", "stroke_width"), args)), **kwargs}
    font, spacing = font or self.getfont(), options.pop("spacing", 4)
    if ("\n" if isinstance(text, str) else b"\n") in text:
        return font_getsize_multiline(None, font, text, spacing=spacing, **options)
    return font_getsize(None, font, text, **options)
