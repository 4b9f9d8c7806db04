"""`default_collate` as in torch 1.0."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Callable

import torch

from torchcompat.legacy.loader.installed import part

__all__ = ["_use_shared_memory", "default_collate", "error_msg_fmt", "np_str_obj_array_pattern", "numpy_type_map"]

torch_collate: Callable[[Any], Any] = part("collate", "default_collate")

_use_shared_memory = False
spooled_bytes = 0  # a batch up to this size has a quicker way out of the worker than shared memory of its own
error_msg_fmt = "batch must contain tensors, numbers, dicts or lists; found {}"
np_str_obj_array_pattern = re.compile("[SaUO]")
numpy_type_map = {
    "float16": torch.HalfTensor,
    "float32": torch.FloatTensor,
    "float64": torch.DoubleTensor,
    "int8": torch.CharTensor,
    "int16": torch.ShortTensor,
    "int32": torch.IntTensor,
    "int64": torch.LongTensor,
    "uint8": torch.ByteTensor,
}


def is_sequence(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, (str, bytes))


def default_collate(batch: Any) -> Any:
    """Merge samples. Bools become longs, any tuple a list, and sequences are cut to the shortest."""
    first = batch[0]
    if isinstance(first, Mapping):
        return {key: default_collate([sample[key] for sample in batch]) for key in first}
    if is_sequence(first):
        return [default_collate(field) for field in zip(*batch)]
    if isinstance(first, int):
        return torch.tensor([int(number) for number in batch], dtype=torch.int64, device="cpu")
    if type(first).__module__ == "numpy":
        if type(first).__name__ == "ndarray" and not np_str_obj_array_pattern.search(first.dtype.str):
            return default_collate([torch.from_numpy(array) for array in batch])
        if first.dtype.name in numpy_type_map:
            convert = float if first.dtype.kind == "f" else int
            return numpy_type_map[first.dtype.name]([convert(number) for number in batch])
        if first.dtype.kind == "b":
            return torch.tensor([bool(flag) for flag in batch], device="cpu")
    if isinstance(first, float):
        return torch.tensor([float(number) for number in batch], dtype=torch.float64, device="cpu")
    if _use_shared_memory and all(_is_plain_like(first, tensor) for tensor in batch):
        is_spooled = len(batch) * first.numel() * first.element_size() <= spooled_bytes
        return torch.stack(batch, 0) if is_spooled else torch.stack(batch, 0, out=_shared_like(first, len(batch)))
    return torch_collate(batch)


def _is_plain_like(first: Any, value: Any) -> bool:
    return (
        type(value) is torch.Tensor
        and (value.dtype, value.shape, value.layout) == (first.dtype, first.shape, torch.strided)
        and value.device.type == "cpu"
        and value.numel() > 0
        and not value.requires_grad
    )


def _shared_like(sample: Any, count: int) -> Any:
    """Room for a batch in shared memory, which spares a worker one copy of it."""
    storage = sample._typed_storage() if hasattr(sample, "_typed_storage") else sample.storage()
    return sample.new(storage._new_shared(count * sample.numel())).view(count, *sample.shape)
