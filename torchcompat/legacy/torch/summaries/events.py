"""TensorBoard's event files: protocol buffers in TFRecords.

They are encoded here, since no release of TensorBoard and protobuf installs beside every torch.
"""

import functools
import itertools
import os
import socket
import struct
import time
from typing import Any, Callable, ClassVar, Dict, Iterable, List, Optional, Tuple

from torchcompat import effects

_VARINT, _FIXED_64, _DELIMITED, _FIXED_32 = 0, 1, 2, 5
Encoded = List[Tuple[int, bytes]]  # the wire type and the bytes of each occurrence of a field


def _varint(number: int) -> bytes:
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _integer(value: Any) -> Encoded:
    return [(_VARINT, _varint(int(value)))] if value else []


def _double(value: Any) -> Encoded:
    return [(_FIXED_64, struct.pack("<d", float(value)))] if value else []


def _float(value: Any) -> Encoded:
    try:
        return [(_FIXED_32, struct.pack("<f", float(value)))]
    except OverflowError:  # a loss that has diverged
        return _float(float(value) * float("inf"))


def _nested(value: Any) -> Encoded:
    """Text, bytes, or a message."""
    data = value.encode() if isinstance(value, str) else value
    data = data if isinstance(data, bytes) else data.SerializeToString()
    return [(_DELIMITED, _varint(len(data)) + data)]


def _doubles(values: Iterable[Any]) -> Encoded:
    data = b"".join(struct.pack("<d", float(value)) for value in values)
    return _nested(data) if data else []


def _messages(values: Iterable[Any]) -> Encoded:
    return [part for value in values for part in _nested(value)]


class _Message:
    FIELDS: ClassVar[Dict[str, Tuple[int, Callable[[Any], Encoded]]]] = {}  # the number and the encoder of each

    def __init__(self, **fields: Any) -> None:
        for name, value in fields.items():
            if name not in self.FIELDS:
                raise ValueError(f"torchcompat's stand-in for {type(self).__name__} has no field {name!r}")
            setattr(self, name, value)

    def SerializeToString(self) -> bytes:
        return b"".join(
            _varint(number << 3 | wire_type) + data
            for name, (number, encode) in self.FIELDS.items()
            if getattr(self, name, None) is not None
            for wire_type, data in encode(getattr(self, name))
        )


class HistogramProto(_Message):
    FIELDS: ClassVar = {
        **{name: (number, _double) for number, name in enumerate(("min", "max", "num", "sum", "sum_squares"), 1)},
        "bucket_limit": (6, _doubles),
        "bucket": (7, _doubles),
    }

    def __init__(self, bucket_limit: Iterable[Any] = (), bucket: Iterable[Any] = (), **fields: Any) -> None:
        super().__init__(bucket_limit=list(bucket_limit), bucket=list(bucket), **fields)


class _Values(List[Any]):
    def add(self, **fields: Any) -> "Summary.Value":
        value = Summary.Value(**fields)
        self.append(value)
        return value


class Summary(_Message):
    FIELDS: ClassVar = {"value": (1, _messages)}

    def __init__(self, value: Iterable[Any] = ()) -> None:
        self.value = _Values(value)

    class Image(_Message):
        FIELDS: ClassVar = {
            "height": (1, _integer),
            "width": (2, _integer),
            "colorspace": (3, _integer),
            "encoded_image_string": (4, _nested),
        }

    class Audio(_Message):
        FIELDS: ClassVar = {
            "sample_rate": (1, _float),
            "num_channels": (2, _integer),
            "length_frames": (3, _integer),
            "encoded_audio_string": (4, _nested),
            "content_type": (5, _nested),
        }

    class Value(_Message):
        FIELDS: ClassVar = {
            "tag": (1, _nested),
            "simple_value": (2, _float),
            "image": (4, _nested),
            "histo": (5, _nested),
            "audio": (6, _nested),
            "node_name": (7, _nested),
        }


class Event(_Message):
    FIELDS: ClassVar = {
        "wall_time": (1, _double),
        "step": (2, _integer),
        "file_version": (3, _nested),
        "summary": (5, _nested),
    }


class FileWriter:
    """It opens its file for each event. So a crash loses nothing, and the writer can be pickled and forked."""

    def __init__(
        self,
        logdir: Any,
        graph: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        graph_def: Any = None,
        filename_suffix: Optional[str] = None,
    ) -> None:
        effects.note("tensorflow-summaries")
        self._logdir = str(logdir)
        os.makedirs(self._logdir, exist_ok=True)
        stem = os.path.join(os.path.abspath(self._logdir), f"events.out.tfevents.{int(time.time())}")
        for count in itertools.count():  # another writer may have begun in the same second
            self._path = f"{stem}.{socket.gethostname()}{f'.{count}' if count else ''}{filename_suffix or ''}"
            try:
                open(self._path, "xb").close()
                break
            except FileExistsError:
                continue
        self.add_event(Event(wall_time=time.time(), file_version="brain.Event:2"))

    def get_logdir(self) -> str:
        return self._logdir

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        self.add_event(Event(wall_time=time.time(), step=global_step, summary=summary))

    def add_event(self, event: Any) -> None:
        data = event.SerializeToString()
        length = struct.pack("<Q", len(data))
        try:
            with open(self._path, "ab") as file:
                file.write(length + _checksum(length) + data + _checksum(data))
        except FileNotFoundError:  # the folder was deleted, which an open file would have outlived
            pass

    def flush(self) -> None:
        """Nothing is held back."""

    close = reopen = flush

    def __enter__(self) -> "FileWriter":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _checksum(data: bytes) -> bytes:
    """TFRecord's masked CRC-32C."""
    table, crc = _crc_table(), 0xFFFFFFFF
    for byte in data:
        crc = table[crc & 0xFF ^ byte] ^ crc >> 8
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


@functools.lru_cache(maxsize=None)
def _crc_table() -> List[int]:
    table = list(range(256))
    for _ in range(8):
        table = [crc >> 1 ^ (0x82F63B78 if crc & 1 else 0) for crc in table]
    return table
