"""A faster and safer way for a worker's tensors to reach the main process.

torch makes a file of shared memory for each tensor, and the receiver must ask the living worker for it. For a small
batch, fresh pages cost more than copies do. So workers write into one file in memory, whose pages are used again and
again, and the main process copies from there into tensors of its own.
"""

import ctypes
import io
import os
import pickle
import sys
import tempfile
import threading
import weakref
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from typing import Any, Callable, List, Optional, Set, Tuple

import torch

LARGEST_TENSOR = 32 << 20  # bytes; beyond that the allocator takes fresh pages anyway, and copying only costs

# The file is sparse. Each process id (22 bits) has 64 slots in it, and a slot's first byte says whether it is in use.
_SLOTS = 64
_SLOT_SIZE = 1 << 34
_FILE_SIZE = (1 << 22) * _SLOTS * _SLOT_SIZE
_HEADER = 4096
_IN_USE, _FREE = b"\1", b"\0"

_DTYPES = {
    getattr(torch, name): name
    for name in ("bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64")
    if hasattr(torch, name)
}

_packing = threading.Lock()  # a worker may answer from several threads
_unpacking = threading.local()
_open_spools: "weakref.WeakValueDictionary[int, Spool]" = weakref.WeakValueDictionary()


class Spool:
    def __init__(self, descriptor: int) -> None:
        self._file = Connection(descriptor)  # which closes itself, and can be sent to a spawned worker
        self._key = id(self)
        _open_spools[self._key] = self

    def pack(self, message: Any) -> Tuple[Callable[..., Any], Tuple[Any, ...]]:
        """In a worker: write the tensors of `message`, and give the call that makes it whole in the main process."""
        with _packing:
            slot = self._free_slot()
            if slot is not None:
                return _unpack, (self._key, slot, *self._fill(slot, message))
        return pickle.loads, (bytes(ForkingPickler.dumps(message)),)

    def _fill(self, slot: int, message: Any) -> Tuple[bytes, bytes]:
        """The pickles of the message's tensors, and of the rest, which names each tensor by its place."""
        tensors: List[Any] = []

        def set_aside(tensor: Any) -> Any:
            tensors.append(tensor)
            return _tensor_at, (len(tensors) - 1,)

        rest = io.BytesIO()
        pickler: Any = ForkingPickler(rest)
        pickler.dispatch_table[torch.Tensor] = set_aside
        pickler.dump(message)

        overlapping = _overlapping(tensors)  # copies of these would no longer see each other's edits
        end = slot + _HEADER
        for place, tensor in enumerate(tensors):
            if place not in overlapping and _is_plain_and_small(tensor) and end + LARGEST_TENSOR <= slot + _SLOT_SIZE:
                tensors[place] = end, _DTYPES[tensor.dtype], tuple(tensor.shape)
                end += _transfer(os.pwritev, self._file, tensor, end)
        is_all_written = all(type(entry) is tuple for entry in tensors)
        pickled = pickle.dumps(tensors) if is_all_written else bytes(ForkingPickler.dumps(tensors))
        os.pwrite(self._file.fileno(), _IN_USE, slot)
        return pickled, rest.getvalue()

    def _free_slot(self) -> Optional[int]:
        first = os.getpid() * _SLOTS * _SLOT_SIZE
        slots = range(first, first + _SLOTS * _SLOT_SIZE, _SLOT_SIZE)
        return next((slot for slot in slots if os.pread(self._file.fileno(), 1, slot) != _IN_USE), None)

    def discard(self) -> None:
        """Free the memory now, though other processes may hold the file for longer."""
        os.ftruncate(self._file.fileno(), 0)


def open_spool() -> Optional[Spool]:
    """A spool, or None where the system has no sparse files in memory."""
    if sys.platform != "linux" or not hasattr(os, "preadv"):
        return None
    try:
        if hasattr(os, "memfd_create"):  # which a container's small /dev/shm does not limit
            spool = Spool(os.memfd_create("torchcompat-batches"))
        else:
            with tempfile.TemporaryFile(dir="/dev/shm") as file:
                spool = Spool(os.dup(file.fileno()))
        os.pwrite(spool._file.fileno(), _FREE, _FILE_SIZE)
    except OSError:
        return None
    return spool


def _is_plain_and_small(tensor: Any) -> bool:
    """Whether dtype, shape and bytes say all there is to say of it."""
    return bool(
        tensor.dtype in _DTYPES
        and tensor.layout == torch.strided
        and tensor.device.type == "cpu"
        and not (tensor.requires_grad or getattr(tensor, "is_nested", False) or tensor.is_shared())
        and not (hasattr(tensor, "is_neg") and tensor.is_neg())
        and tensor.is_contiguous()
        and 0 < tensor.numel() * tensor.element_size() <= LARGEST_TENSOR
    )


def _overlapping(tensors: List[Any]) -> Set[int]:
    """The places of the tensors whose stretch of memory meets that of another."""
    found: Set[int] = set()
    reach, reacher = 0, -1
    for start, end, place in sorted((*_span(tensor), place) for place, tensor in enumerate(tensors)):
        if start < reach:
            found.update((place, reacher))
        if end > reach:
            reach, reacher = end, place
    return found


def _span(tensor: Any) -> Tuple[int, int]:
    if tensor.layout != torch.strided or getattr(tensor, "is_nested", False) or not tensor.numel():
        return 0, 0
    last = sum((length - 1) * stride for length, stride in zip(tensor.shape, tensor.stride()))
    return tensor.data_ptr(), tensor.data_ptr() + (last + 1) * tensor.element_size()


def _transfer(move: Callable[..., int], file: Any, tensor: Any, offset: int) -> int:
    size: int = tensor.numel() * tensor.element_size()
    memory = memoryview((ctypes.c_char * LARGEST_TENSOR).from_address(tensor.data_ptr()))[:size]
    try:
        if move(file.fileno(), [memory], offset) != size:
            raise OSError("only a part of it was copied")
    except OSError as error:
        raise OSError(f"a tensor could not pass through shared memory, which may have run out: {error}") from None
    return size


def _read_tensor(key: int, offset: int, dtype: str, shape: Tuple[int, ...]) -> Any:
    tensor = torch.empty(shape, dtype=getattr(torch, dtype), device="cpu")
    _transfer(os.preadv, _open_spools[key]._file, tensor, offset)
    return tensor


def _tensor_at(place: int) -> Any:
    return _unpacking.tensors[place]


def _unpack(key: int, slot: int, tensors: bytes, rest: bytes) -> Any:
    _unpacking.tensors = [_read_tensor(key, *each) if type(each) is tuple else each for each in pickle.loads(tensors)]
    os.pwrite(_open_spools[key]._file.fileno(), _FREE, slot)
    try:
        return pickle.loads(rest)
    finally:
        del _unpacking.tensors
