"""Wrappers that give torch's own `default_collate`, and the loaders that use it, their old results."""

import functools
from collections.abc import Mapping
from typing import Any

import torch
from torch.utils import data

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.loader.collate import default_collate, is_sequence, numpy_type_map, torch_collate
from torchcompat.legacy.torch.data._instance_patching import adopting, swapped


def with_plain_types(original: Function, batch: Any) -> Any:
    if not _has_drifted(batch):
        return original(batch)
    effects.note("collate-types")
    return default_collate(batch)


def _has_drifted(batch: Any) -> bool:
    """Whether any later torch merges these samples otherwise than 1.0 did."""
    first = batch[0]
    if isinstance(first, Mapping):
        return type(first) is not dict or any(_has_drifted([sample[key] for sample in batch]) for key in first)
    if is_sequence(first):
        return type(first) not in (list, tuple) or _is_ragged(batch) or any(map(_has_drifted, zip(*batch)))
    if isinstance(first, int):
        return isinstance(first, bool) or _is_mixed(batch)
    if type(first).__module__ == "numpy" and type(first).__name__ in numpy_type_map:
        # Some releases make floats of numpy's doubles.
        return _is_mixed(batch) or not isinstance(torch_collate([first]), numpy_type_map[type(first).__name__])
    return False


def _is_mixed(batch: Any) -> bool:
    return len(set(map(type, batch))) > 1


def _is_ragged(batch: Any) -> bool:
    return len({len(sample) for sample in batch}) > 1


def cut_to_shortest(original: Function, batch: Any) -> Any:
    try:
        return original(batch)
    except RuntimeError as error:
        if "each element in list of batch should be of equal size" not in str(error):
            raise
    effects.note("collate-ragged")
    first = batch[0]
    if isinstance(first, Mapping):
        return {key: cut_to_shortest(original, [sample[key] for sample in batch]) for key in first}
    fields = [cut_to_shortest(original, field) for field in zip(*batch)]
    return type(first)(*fields) if hasattr(first, "_fields") else fields


def _collate_through(wrapper: Function, original: Function, loader: Any) -> Any:
    if loader.collate_fn is not torch_collate:
        return original(loader)
    with swapped(loader, "collate_fn", functools.partial(wrapper, torch_collate)):
        return original(loader)


def _as_pinning_left(batch: Any) -> Any:
    if isinstance(batch, Mapping):
        return {key: _as_pinning_left(value) for key, value in batch.items()}
    if not is_sequence(batch):
        return batch
    fields = [_as_pinning_left(field) for field in batch]
    return type(batch)(*fields) if hasattr(batch, "_fields") else fields


def _collate_as_pinned(collate: Function, samples: Any) -> Any:
    return _as_pinning_left(collate(samples))


def _pinning(break_id: str, original: Function, loader: Any) -> Any:
    """torch's own `default_collate` gives lists anyway."""
    has_gpu = break_id == "cpu" or torch.cuda.is_available()
    if not (loader.pin_memory and has_gpu) or loader.collate_fn is torch_collate:
        return original(loader)
    effects.note(break_id)
    with swapped(loader, "collate_fn", functools.partial(_collate_as_pinned, loader.collate_fn)):
        return original(loader)


new_loader_pinning = adopting(data.DataLoader, functools.partial(_pinning, "pinned-tuples"))
new_loader_pinning_on_cpu = adopting(data.DataLoader, functools.partial(_pinning, "cpu"))
new_loader_with_plain_types = adopting(data.DataLoader, functools.partial(_collate_through, with_plain_types))
new_loader_cutting = adopting(data.DataLoader, functools.partial(_collate_through, cut_to_shortest))
