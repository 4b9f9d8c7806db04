"""Pillow's JPEGs through libjpeg 9, as in its wheels for Linux and macOS up to 8.4."""

import contextlib
import functools
import io
import os
from typing import Any, List, Optional

from PIL import Image, ImageFile

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy import _libjpeg
from torchcompat.legacy._libjpeg import EOI, SOI, START_OF_SCAN, Segment

_CODEC = "torchcompat-decoded"
_ABSENT = "JPEGs were {} differently, since jpeglib is not installed; `torchcompat setup` installs it"
_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_BASELINE_OR_PROGRESSIVE, _EXTENDED = (0xC0, 0xC2, 0xCA), (0xC1, 0xC9)
_METADATA = (*range(0xE0, 0xF0), 0xFE)
_LATER_OPTIONS = ("keep_rgb", "streamtype", "restart_marker_blocks", "restart_marker_rows")


def install(plugin: Any) -> None:
    """For the whole process, since every library read through the one Pillow. Its wheels for Windows never had this."""
    if os.name != "nt":
        Image.register_decoder(_CODEC, _Decoded)
        plugin.JpegImageFile.load = functools.partialmethod(_load, plugin.JpegImageFile.load)
        Image.register_save("JPEG", functools.partial(_save, plugin))


class _Decoded(ImageFile.PyDecoder):
    """It hands over finished pixels, so that Pillow's `load` does all the rest."""

    _pulls_fd = True

    def decode(self, buffer: Any) -> Any:
        self.set_as_raw(*self.args[:2])
        return -1, 0


def _load(image: Any, original: Function) -> Any:
    if len(image.tile) != 1 or image.tile[0][0] != "jpeg" or not image.fp:
        return original(image)
    tile, scale = image.tile[0], image.decoderconfig[0] if image.decoderconfig else 1
    if image.layers == scale == 1 and "progressive" not in image.info:  # both decoders give the same greys
        return original(image)
    _, extents, offset, (rawmode, *_) = tile
    image.fp.seek(offset)
    pixels = _decode(image, image.fp.read(), scale) if _libjpeg.library() else None
    if pixels is None:
        loaded = original(image)  # or its error, for a broken file
        refused = "a JPEG that libjpeg 9 could not read was decoded by today's Pillow"
        effects.note_inexact(refused if _libjpeg.library() else _ABSENT.format("decoded"))
        return loaded
    effects.note("pillow-jpeg")
    image.tile = [getattr(tile, "_make", tuple)((_CODEC, extents, offset, (pixels, rawmode)))]
    return original(image)


def _decode(image: Any, data: bytes, scale: int) -> Optional[bytes]:
    segments = list(_libjpeg.header(data))
    frame = _sound_frame(image, data, segments)
    if not frame or not (ImageFile.LOAD_TRUNCATED_IMAGES or data.rfind(EOI, segments[-1].end) >= 0):
        return None
    height, width = (int.from_bytes(frame[start : start + 2], "big") for start in (5, 7))
    bands = len(image.getbands())
    if (-(-width // scale), -(-height // scale)) != image.size:
        return None
    try:
        pixels = _libjpeg.decode(data, image.mode, width * height * bands)
    except OSError:
        return None
    return pixels if scale == 1 else _libjpeg.decode_smaller(data, image.mode, scale, image.width * bands, image.height)


def _sound_frame(image: Any, data: bytes, segments: List[Segment]) -> Optional[bytes]:
    """The segment with the image's size, if libjpeg 9 will take the header. `jpeglib` crashes on any other."""
    frames = [data[start:end] for marker, start, end in segments if marker in _FRAMES]
    if len(frames) != 1 or segments[-1].marker != START_OF_SCAN or segments[-1].end > len(data):
        return None
    kind, end = frames[0][1], segments[-1].end
    has_usual_blocks = data[end - 2] == 63  # libjpeg 9 alone reads their size from the scan's last coefficient
    if not (kind in _BASELINE_OR_PROGRESSIVE or (kind in _EXTENDED and has_usual_blocks)):
        return None
    todays = Image._getdecoder(image.mode, "jpeg", image.tile[0][3], image.decoderconfig)
    try:
        todays.setimage(Image.new(image.mode, image.size, None).im, (0, 0, *image.size))
        return frames[0] if todays.decode(data[:end]) == (end, 0) else None
    finally:
        todays.cleanup()


def _save(plugin: Any, image: Any, file: Any, filename: Any) -> None:
    """Today's encoder checks the options, and chooses the metadata, the sampling and the tables."""
    options = image.encoderinfo
    if image.mode not in ("RGB", "YCbCr") or any(map(options.get, _LATER_OPTIONS)):
        plugin._save(image, file, filename)
        return
    buffer = io.BytesIO()
    plugin._save(image, buffer, filename)
    data = buffer.getvalue()
    inexact = _ABSENT.format("encoded")
    if _libjpeg.library():
        inexact = "a JPEG was encoded by today's Pillow, for lack of a temporary file"
        with contextlib.suppress(OSError):
            data, inexact = _encode(image, data, plugin.JpegImageFile(io.BytesIO(data))), ""
    effects.note_inexact(inexact) if inexact else effects.note("pillow-jpeg")
    file.write(data)
    getattr(file, "flush", bool)()


def _encode(image: Any, todays: bytes, parsed: Any) -> bytes:
    options = image.encoderinfo
    quality = options.get("quality", -1)
    has_tables = not isinstance(quality, int) or options.get("qtables") is not None
    flags = ["PROGRESSIVE_MODE"] * ("progressive" in parsed.info) + ["OPTIMIZE_CODING"] * bool(options.get("optimize"))
    quality = -1 if has_tables or quality == -1 else min(max(quality, 1), 100)
    tables = parsed.quantization if has_tables else None
    old = _libjpeg.encode(image, parsed.layer, quality, tables, options.get("smooth", 0), flags)
    metadata = (todays[start:end] for marker, start, end in _libjpeg.header(todays) if marker in _METADATA)
    body = next(start for marker, start, _ in _libjpeg.header(old) if marker not in _METADATA)
    return b"".join([SOI, *metadata, old[body:]])
