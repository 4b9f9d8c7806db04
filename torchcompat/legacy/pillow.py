"""Pillow's old defaults, and its measures of text."""

from typing import Any, Optional, Tuple

from PIL import Image

from torchcompat import effects
from torchcompat._typing import Function

Size = Tuple[int, int]


def is_image(value: Any) -> bool:
    return isinstance(value, Image.Image)


def resize(original: Function, self: Any, size: Any, *args: Any, **kwargs: Any) -> Any:
    if args or kwargs.get("resample") is not None or (tuple(size) == self.size and "box" not in kwargs):
        return original(self, size, *args, **kwargs)
    _note_filter(self, size)
    return premultiplied(self, lambda image: original(image, size, **{**kwargs, "resample": Image.NEAREST}))


def premultiplied(image: Any, change: Function) -> Any:
    """Pillow 6 weighted colours by alpha around any resampling, even nearest, and that rounds them."""
    weighted = {"LA": "La", "RGBA": "RGBa"}.get(image.mode)
    return change(image.convert(weighted)).convert(image.mode) if weighted else change(image)


def fit(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    """`ImageOps.fit` and `pad`."""
    return _with_nearest("method", original, image, args, kwargs)


def scale(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    return _with_nearest("resample", original, image, args, kwargs)


def _with_nearest(keyword: str, original: Function, image: Any, args: Any, kwargs: Any) -> Any:
    if len(args) > 1 or keyword in kwargs:
        return original(image, *args, **kwargs)
    resized = original(image, *args, **{**kwargs, keyword: Image.NEAREST})
    _note_filter(image, resized.size)
    return resized


def _note_filter(image: Any, size: Any) -> None:
    if image.mode not in ("1", "P") and tuple(size) != image.size:  # those two modes never had another filter
        effects.note("pillow-resize-filter")


def font_getsize(_: Optional[Function], self: Any, text: Any, *args: Any, **kwargs: Any) -> Size:
    effects.note("pillow-text-size")
    left, _top, right, bottom = self.getbbox(text, "", *args, **kwargs)
    return right - min(left, 0), bottom + kwargs.get("stroke_width", 0)


def font_getoffset(_: Optional[Function], self: Any, text: Any) -> Size:
    effects.note("pillow-text-size")
    left, top = self.getbbox(text)[:2]
    return left, top


def font_getsize_multiline(
    _: Optional[Function], self: Any, text: Any, direction: Any = None, spacing: int = 4
) -> Size:
    lines = text.split("\n" if isinstance(text, str) else b"\n")
    width = max(font_getsize(None, self, line, direction)[0] for line in lines)
    return width, len(lines) * (font_getsize(None, self, "A")[1] + spacing) - spacing


def textsize(_: Optional[Function], self: Any, text: Any, font: Any = None, spacing: int = 4, **options: Any) -> Size:
    font = font or self.getfont()
    if ("\n" if isinstance(text, str) else b"\n") in text:
        return font_getsize_multiline(None, font, text, spacing=spacing)
    return font_getsize(None, font, text, **options)
