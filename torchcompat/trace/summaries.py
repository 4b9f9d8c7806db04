"""A few numbers that stand for a tensor, the same on every torch. Nothing here draws a random value."""

import functools
import math
import sys
import zlib
from collections.abc import Mapping
from numbers import Real
from typing import Any, Dict, Iterable, Iterator, List

import torch

_CHUNK = 1 << 16
_PRIME = 1_000_003
_DEEPEST = 8


def norm(tensors: Iterable[Any]) -> float:
    """The 2-norm of all of them together, summed in double precision so that the order of summing hardly shows."""
    return math.sqrt(sum(float(chunk.dot(chunk)) for tensor in tensors for chunk in _chunks(tensor)))


def total(tensor: Any) -> float:
    return sum(float(chunk.sum()) for chunk in _chunks(tensor))


def sketch(tensor: Any) -> Dict[str, Any]:
    """Shape, norm, and projections on two fixed directions.

    Unlike a hash, projections move little when the values do, and yet they notice another order.
    """
    squares, projections, gaps = 0.0, [0.0, 0.0], 0
    for number, chunk in enumerate(_chunks(tensor)):
        square = float(chunk.dot(chunk))
        if not math.isfinite(square):  # data may mark what is missing in this way
            is_gap = (chunk - chunk) != 0
            gaps += int(is_gap.long().sum())
            chunk = chunk.masked_fill(is_gap, 0)
            square = float(chunk.dot(chunk))
        squares += square
        for axis, direction in enumerate(_directions()):
            projections[axis] += float(chunk.dot(direction[: chunk.numel()])) * math.cos(number * (axis + 1))
    summary = {"shape": list(tensor.shape), "norm": math.sqrt(squares), "projections": projections}
    if gaps:
        summary["not_finite"] = gaps
    if not any(word in str(tensor.dtype) for word in ("float", "complex")):
        summary["exact"] = True
    return summary


def fingerprint(batch: Any, depth: int = 0) -> List[Dict[str, Any]]:
    """A sketch of each tensor or number in a batch, and a checksum of each list of names."""
    numpy: Any = sys.modules.get("numpy")
    if isinstance(batch, torch.Tensor):
        if getattr(batch, "is_nested", False):
            return fingerprint(batch.unbind(), depth + 1)
        return [sketch(batch)]
    if numpy and isinstance(batch, (numpy.ndarray, numpy.generic)):
        if batch.dtype.kind not in "biuf":
            return fingerprint(batch.tolist(), depth + 1)
        return [sketch(torch.from_numpy(numpy.array(batch, "float64" if batch.dtype.kind == "f" else "int64")))]
    if isinstance(batch, Real):
        return fingerprint([batch], depth)
    if isinstance(batch, (str, bytes)):
        # Only the last part of a path, since the same data lies in another folder on another machine.
        text = batch.encode(errors="replace") if isinstance(batch, str) else batch
        return [{"checksum": zlib.crc32(text.replace(b"\\", b"/").rpartition(b"/")[2])}]
    if depth > _DEEPEST:
        return []
    if isinstance(batch, Mapping):
        batch = [batch[key] for key in sorted(batch, key=str)]
    elif not isinstance(batch, (list, tuple)):
        fields = getattr(batch, "__dict__", {})
        batch = [fields[name] for name in sorted(fields) if isinstance(fields[name], (torch.Tensor, Mapping))]
    if batch and all(isinstance(item, Real) for item in batch):
        return [sketch(torch.tensor([float(item) for item in batch], dtype=torch.float64, device="cpu"))]
    parts = [part for item in batch for part in fingerprint(item, depth + 1)]
    if len(parts) > 1 and all("checksum" in part for part in parts):
        return [{"checksum": zlib.crc32(repr([part["checksum"] for part in parts]).encode())}]
    return parts


def _chunks(tensor: Any) -> Iterator[Any]:
    """The values as doubles on the CPU, a piece at a time to spare memory."""
    tensor = tensor.detach()
    is_plain = type(tensor) is torch.Tensor and tensor.dtype is torch.float32 and tensor.layout is torch.strided
    if is_plain and 0 < tensor.numel() <= _CHUNK:  # most are, and for them each call counts
        yield tensor.reshape(-1).to("cpu", torch.float64)
        return
    if hasattr(tensor, "to_local"):  # this rank's shard
        tensor = tensor.to_local()
    if tensor.is_sparse:
        tensor = tensor.clone().coalesce()._values()
    elif tensor.layout != torch.strided:
        tensor = tensor.to_dense()
    if "complex" in str(tensor.dtype):
        tensor = torch.stack([tensor.real, tensor.imag], -1)
    flat = tensor.cpu().contiguous().view(-1)
    for start in range(0, flat.numel(), _CHUNK):
        yield flat[start : start + _CHUNK].double()


@functools.lru_cache(maxsize=None)
def _directions() -> List[Any]:
    """Two rows of numbers with mean 0 and variance 1, from integer arithmetic. They are part of the format."""
    index = torch.arange(1, _CHUNK + 1, dtype=torch.int64, device="cpu")
    residues = [(index * index * factor + index * 271_829) % _PRIME for factor in (618_031, 414_217)]
    return [(residue.double() / _PRIME - 0.5) * math.sqrt(12) for residue in residues]
