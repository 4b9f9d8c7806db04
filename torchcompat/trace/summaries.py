"""A few numbers that stand for a tensor, the same on every torch.

Nothing here draws a random value. The numbers stay on their device until `fetch` brings them all over at once.
"""

import functools
import math
import sys
import threading
import zlib
from collections.abc import Mapping
from itertools import chain, islice
from numbers import Real
from typing import Any, Callable, Dict, Iterator, List, Sequence, Tuple

import torch

from torchcompat.versions import at_least

_CHUNK = 1 << 16
_SMALL = 1 << 13
_PRIME = 1_000_003
_DEEPEST = 8
_HAS_FOREACH = at_least("torch", "2.6")  # with a `dtype` for its norms


class Reading:
    """Tensors of a few numbers each, and the function that turns those numbers into a value for the trace."""

    def __init__(self, tensors: Sequence[Any], finish: Callable[[List[List[float]]], Any]) -> None:
        self.tensors = tensors
        self.finish = finish


def fetch(value: Any) -> Any:
    """`value` with each reading in it finished, at the cost of one copy from each device. Containers are reused."""
    whole = [value]
    places = list(_readings_in(whole))
    by_device: Dict[Any, List[Any]] = {}
    for _, _, reading in places:
        for tensor in reading.tensors:
            by_device.setdefault(tensor.device, []).append(tensor)
    numbers = {device: iter(torch.cat(tensors).tolist()) for device, tensors in by_device.items()}
    for container, key, reading in places:
        container[key] = reading.finish([list(islice(numbers[each.device], each.numel())) for each in reading.tensors])
    return whole[0]


def _readings_in(container: Any) -> Iterator[Tuple[Any, Any, Reading]]:
    for key, item in container.items() if type(container) is dict else enumerate(container):
        if type(item) is Reading:
            yield container, key, item
        elif type(item) in (dict, list):
            yield from _readings_in(item)


def norms(tensors: Sequence[Any]) -> Reading:
    """A list with the norm of each; 0 for None."""
    present = [tensor.detach() if tensor.requires_grad else tensor for tensor in tensors if tensor is not None]
    if _HAS_FOREACH and len({each.device for each in present}) == 1 and all(map(_suits_foreach, present)):
        parts = [torch.stack(torch._foreach_norm(present, 2, dtype=_widest(present[0].device)))]
        counts, is_squared = [1] * len(present), False
    else:
        squares = [[chunk.dot(chunk).view(1) for chunk in _chunks(tensor)] for tensor in present]
        parts = [square for each in squares for square in each]
        counts, is_squared = list(map(len, squares)), True
    has_value = [tensor is not None for tensor in tensors]

    def finish(rows: List[List[float]]) -> List[float]:
        numbers = chain.from_iterable(rows)
        sums = (sum(islice(numbers, count)) for count in counts)
        found = map(math.sqrt, sums) if is_squared else sums
        return [next(found) if is_there else 0.0 for is_there in has_value]

    return Reading(parts, finish)


def _suits_foreach(tensor: Any) -> bool:
    """On the CPU it would copy a large one whole."""
    return _is_plain(tensor) and not tensor.is_meta and (tensor.is_cuda or tensor.numel() <= _CHUNK)


def total(tensors: Sequence[Any]) -> Reading:
    sums = [chunk.sum(0, True) for tensor in tensors for chunk in _chunks(tensor)]
    return Reading(sums, lambda rows: sum(number for (number,) in rows))


def sketch(tensor: Any, name: str) -> Reading:
    """Shape, norm, and projections on two fixed directions.

    Unlike a hash, projections move little when the values do, and yet they notice another order.
    """
    summary: Dict[str, Any] = {"name": name, "shape": list(tensor.shape)}
    if not any(word in str(tensor.dtype) for word in ("float", "complex", "qint", "quint")):
        summary["exact"] = True

    def finish(rows: List[List[float]]) -> Dict[str, Any]:
        projections = [sum(row[axis] * math.cos(at * axis) for at, row in enumerate(rows)) for axis in (1, 2)]
        summary.update(norm=math.sqrt(sum(row[0] for row in rows)), projections=projections)
        gaps = int(sum(sum(row[3:]) for row in rows))
        return {**summary, "not_finite": gaps} if gaps else summary

    return Reading([_sketch_chunk(chunk) for chunk in _chunks(tensor)], finish)


def _sketch_chunk(chunk: Any) -> Any:
    """The sum of squares, both projections, and perhaps the count of values that are not finite."""
    directions = _directions(chunk.device).narrow(1, 0, chunk.numel())
    if chunk.device.type == "cpu":  # where a look at a value is free, and saves three passes
        square = chunk.dot(chunk)
        if math.isfinite(square):
            return torch.cat([square.view(1), directions.mv(chunk)])
    is_gap = (chunk - chunk) != 0  # data may mark what is missing in this way
    chunk = chunk.masked_fill(is_gap, 0)
    return torch.cat([chunk.dot(chunk).view(1), directions.mv(chunk), is_gap.to(chunk.dtype).sum().view(1)])


def fingerprint(value: Any, name: str = "", depth: int = 0) -> List[Any]:
    """A sketch of each tensor or number in a batch or an output, and a checksum of each list of names."""
    numpy: Any = sys.modules.get("numpy")
    if isinstance(value, torch.Tensor):
        if getattr(value, "is_nested", False):
            return fingerprint(value.unbind(), name, depth + 1)
        return [sketch(value, name)]
    if numpy and isinstance(value, (numpy.ndarray, numpy.generic)):
        if value.dtype.kind not in "biuf":
            return fingerprint(value.tolist(), name, depth + 1)
        return [sketch(torch.from_numpy(numpy.array(value, "float64" if value.dtype.kind == "f" else "int64")), name)]
    if isinstance(value, Real):
        return fingerprint([value], name, depth)
    if isinstance(value, (str, bytes)):
        # Only the last part of a path, since the same data lies in another folder on another machine.
        text = value.encode(errors="replace") if isinstance(value, str) else value
        return [{"name": name, "checksum": zlib.crc32(text.replace(b"\\", b"/").rpartition(b"/")[2])}]
    if depth > _DEEPEST:
        return []
    fields = _fields(value)
    if fields and all(isinstance(item, Real) for item in fields.values()):
        numbers = [float(item) for item in fields.values()]
        return [sketch(torch.tensor(numbers, dtype=torch.float64, device="cpu"), name)]
    parts = [part for key, item in fields.items() for part in fingerprint(item, name + key, depth + 1)]
    if len(parts) > 1 and all(isinstance(part, dict) for part in parts):
        return [{"name": name, "checksum": zlib.crc32(repr([part["checksum"] for part in parts]).encode())}]
    return parts


def leaves(value: Any, depth: int = 0) -> Iterator[Any]:
    """The tensors in a batch or an output, and all else in it that has no parts."""
    fields = {} if isinstance(value, torch.Tensor) or depth > _DEEPEST else _fields(value)
    if not fields:
        yield value
    for item in fields.values():
        yield from leaves(item, depth + 1)


def _fields(value: Any) -> Dict[str, Any]:
    """A container's items, each under the spelling that reaches it."""
    if isinstance(value, Mapping):
        return {f"[{str(key)!r}]": value[key] for key in sorted(value, key=str)}
    if isinstance(value, (list, tuple)):
        return {f"[{index}]": item for index, item in enumerate(value)}
    held = getattr(value, "__dict__", {})
    return {f".{name}": held[name] for name in sorted(held) if isinstance(held[name], (torch.Tensor, Mapping))}


def _widest(device: Any) -> Any:
    """In double precision the order of summing hardly shows. Apple's GPUs have none."""
    return torch.float32 if device.type == "mps" else torch.float64


def _is_plain(tensor: Any) -> bool:
    return type(tensor) is torch.Tensor and tensor.dtype is torch.float32 and tensor.layout is torch.strided


def _chunks(tensor: Any) -> Iterator[Any]:
    """The values in the widest type of their device, a piece at a time. Each piece overwrites the one before."""
    tensor = tensor.detach()
    if not _is_plain(tensor):
        tensor = _as_dense_reals(tensor)
    if tensor.device.type == "meta":
        return
    flat, dtype = tensor.reshape(-1), _widest(tensor.device)
    if 0 < flat.numel() <= _SMALL:  # most are, and for them each call counts
        yield flat.to(dtype)
        return
    room = _room(flat.device, threading.get_ident(), getattr(torch, "is_inference_mode_enabled", bool)())
    for start in range(0, flat.numel(), _CHUNK):
        length = min(_CHUNK, flat.numel() - start)
        yield room.narrow(0, 0, length).copy_(flat.narrow(0, start, length))


@functools.lru_cache(maxsize=16)
def _room(device: Any, thread: int, is_inference: bool) -> Any:
    """To get and free this much memory for each piece would cost more than the sums do."""
    return torch.empty(_CHUNK, dtype=_widest(device), device=device)


def _as_dense_reals(tensor: Any) -> Any:
    if hasattr(tensor, "to_local"):  # this rank's shard
        tensor = tensor.to_local()
    if getattr(tensor, "is_quantized", False):
        return tensor.dequantize()
    if tensor.is_sparse:
        tensor = tensor.clone().coalesce()._values()
    elif tensor.layout != torch.strided:
        tensor = tensor.to_dense()
    if "complex" in str(tensor.dtype):
        return torch.stack([tensor.real, tensor.imag], -1)
    return tensor.float() if tensor.dtype is torch.float16 else tensor  # torch 1.0 can't reshape halves on the CPU


@functools.lru_cache(maxsize=None)
def _directions(device: Any) -> Any:
    """Two rows of numbers with mean 0 and variance 1, from integer arithmetic. They are part of the format."""
    index = torch.arange(1, _CHUNK + 1, dtype=torch.int64, device="cpu")
    residues = torch.stack([(index * index * factor + index * 271_829) % _PRIME for factor in (618_031, 414_217)])
    return ((residues.double() / _PRIME - 0.5) * math.sqrt(12)).to(_widest(device)).to(device)
