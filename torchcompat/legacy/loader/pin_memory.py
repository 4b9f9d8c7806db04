"""The helper thread, which takes batches from the workers and pins them if asked."""

from collections.abc import Mapping
from typing import Any

import torch

from torchcompat.legacy.loader.collate import is_sequence
from torchcompat.legacy.loader.failures import ExceptionWrapper
from torchcompat.versions import at_least

__all__ = ["_pin_memory_loop", "_worker_manager_loop", "pin_memory_batch"]

_THREADS_ARE_LOCAL = at_least("torch", "1.3")  # from then on torch's own helper thread limits itself


def pin_memory_batch(batch: Any) -> Any:
    if isinstance(batch, Mapping):
        return {key: pin_memory_batch(value) for key, value in batch.items()}
    if is_sequence(batch):
        fields = [pin_memory_batch(field) for field in batch]
        return type(batch)(*fields) if hasattr(batch, "_fields") else fields
    return batch.pin_memory() if hasattr(batch, "pin_memory") else batch


def _worker_manager_loop(in_queue: Any, out_queue: Any, done_event: Any, pin_memory: bool, device_id: Any) -> None:
    if pin_memory and _THREADS_ARE_LOCAL:
        torch.set_num_threads(1)  # or its copies would take every core from the training
    if pin_memory and device_id is not None:
        torch.cuda.set_device(device_id)
    while True:
        try:
            message = in_queue.get()
        except Exception:
            if done_event.is_set():  # a batch can't be read once its worker has left
                return
            raise
        if message is None:
            return
        out_queue.put(_pinned(*message) if pin_memory else message)
        del message  # or it would stay in memory until the next one comes


def _pinned(index: int, batch: Any) -> Any:
    try:
        return index, pin_memory_batch(batch)
    except Exception:
        return index, ExceptionWrapper()


def _pin_memory_loop(in_queue: Any, out_queue: Any, device_id: Any = None, done_event: Any = None) -> None:
    if done_event is None:  # torch 0.3.0: (in_queue, out_queue, done_event)
        device_id, done_event = None, device_id
    _worker_manager_loop(in_queue, out_queue, done_event, True, device_id)
