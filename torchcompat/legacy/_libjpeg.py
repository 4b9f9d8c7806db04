"""IJG's libjpeg 9, from the package `jpeglib`. Its releases 9b to 9d, which Pillow had, give the same pixels."""

import ctypes
import functools
import re
import tempfile
from typing import Any, Iterator, List, NamedTuple, Optional, Sequence

SOI, EOI = b"\xff\xd8", b"\xff\xd9"
START_OF_SCAN = 0xDA
COLOUR_SPACES = {"L": 1, "RGB": 2, "YCbCr": 3, "CMYK": 4}  # Pillow's modes, and libjpeg's numbers for them

_MARKER = re.compile(rb"\xff([\xc0-\xcf\xd9-\xfe])")  # the end of the image, and those that a length follows


class Segment(NamedTuple):
    marker: int
    start: int
    end: int


def header(data: bytes) -> Iterator[Segment]:
    """A file's segments, up to that which begins its first scan."""
    found = _MARKER.search(data)
    while found:
        length = int.from_bytes(data[found.end() : found.end() + 2], "big")
        segment = Segment(found.group(1)[0], found.start(), found.end() + max(length, 2))
        yield segment
        found = None if segment.marker in (START_OF_SCAN, EOI[1]) else _MARKER.search(data, segment.end)


@functools.lru_cache(maxsize=None)
def library() -> Any:
    """None if it is not installed. It is a binding of our own, so a project that uses `jpeglib` keeps its version."""
    try:
        from jpeglib._bind import CJpegLib
    except ImportError:
        return None
    own: Any = type("Libjpeg9", (CJpegLib,), {})
    own.set_version("9c")
    return own


def decode(data: bytes, mode: str, size: int) -> bytes:
    """`size` is the number of bytes. Raises OSError for a fault in the scans, but one in the header is fatal."""
    pixels = ctypes.create_string_buffer(size)
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.flush()
        library().read_jpeg_spatial(_name(file), pixels, None, None, COLOUR_SPACES[mode], -1, -1, None)
    return pixels.raw


class _Decompressor(ctypes.Structure):
    """libjpeg's `jpeg_decompress_struct`, of which only the first fields are named."""

    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("err", "mem", "progress", "client_data")),
        *((name, ctypes.c_int) for name in ("is_decompressor", "global_state")),
        ("src", ctypes.c_void_p),
        *((name, ctypes.c_int) for name in ("width", "height", "components", "jpeg_color_space", "out_color_space")),
        *((name, ctypes.c_int) for name in ("scale_num", "scale_denom")),
        ("rest", ctypes.c_double * 73),
    )


def decode_smaller(data: bytes, mode: str, scale: int, row_size: int, rows: int) -> bytes:
    """`jpeglib` cannot scale, so this calls libjpeg itself. Any fault is fatal: `decode` must have taken the data."""
    calls, state, errors = library().get(), _Decompressor(), ctypes.create_string_buffer(1024)
    reference, row = ctypes.byref(state), ctypes.create_string_buffer(row_size)
    calls.jpeg_std_error(errors)
    state.err = ctypes.addressof(errors)
    calls.jpeg_CreateDecompress(reference, 90, ctypes.c_size_t(ctypes.sizeof(state)))
    calls.jpeg_mem_src(reference, data, ctypes.c_size_t(len(data)))
    calls.jpeg_read_header(reference, True)
    state.out_color_space, state.scale_num, state.scale_denom = COLOUR_SPACES[mode], 1, scale
    calls.jpeg_start_decompress(reference)
    pixels = []
    for _ in range(rows):
        calls.jpeg_read_scanlines(reference, ctypes.byref(ctypes.pointer(row)), 1)
        pixels.append(row.raw)
    calls.jpeg_destroy_decompress(reference)
    return b"".join(pixels)


def encode(
    image: Any, layers: Sequence[Sequence[int]], quality: int, tables: Optional[Any], smooth: int, flags: List[str]
) -> bytes:
    """An image of three channels. `layers` and `tables` are as Pillow reads them; without tables, `quality` holds."""
    with tempfile.TemporaryFile() as file:
        library().write_jpeg_spatial(
            dstfile=_name(file),
            spatial=image.tobytes(),
            image_dims=_array(ctypes.c_int, image.size[::-1]),
            jpeg_color_space=_array(ctypes.c_int, [COLOUR_SPACES[image.mode], COLOUR_SPACES["YCbCr"]]),
            num_components=_array(ctypes.c_int, [3, 3]),
            samp_factor=_array(ctypes.c_int, [factor for _, across, down, _ in layers for factor in (down, across)]),
            qt=tables and _array(ctypes.c_ushort, [step for *_, number in layers for step in tables[number]]),
            quant_tbl_no=tables and _array(ctypes.c_short, [number for *_, number in layers]),
            quality=quality,
            smoothing_factor=smooth,
            flags=["FORCE_BASELINE", *flags],
            dct_method=-1,
            num_markers=0,
            num_scans=0,
            **dict.fromkeys(("base_quant_tbl_idx", "marker_types", "marker_lengths", "markers", "scan_script")),
            **dict.fromkeys(("huffman_bits", "huffman_values", "progressive_mode", "dst_unquantized")),
        )
        file.seek(0)
        return file.read()


def _name(file: Any) -> str:
    """`jpeglib` takes only paths. This file has no other, so a worker that is killed leaves nothing behind."""
    return f"/dev/fd/{file.fileno()}"


def _array(kind: Any, values: Sequence[int]) -> Any:
    return (kind * len(values))(*values)
