"""What runs in a worker process."""

import functools
import os
import queue
import random
import threading
from typing import Any, Callable, Iterator, Optional

import torch

from torchcompat.legacy.loader import collate
from torchcompat.legacy.loader.failures import ExceptionWrapper
from torchcompat.legacy.loader.installed import part
from torchcompat.legacy.loader.signal_handling import _set_worker_signal_handlers

__all__ = ["MANAGER_STATUS_CHECK_INTERVAL", "MP_STATUS_CHECK_INTERVAL", "ManagerWatchdog", "_worker_loop"]

ManagerWatchdog = part("worker", "ManagerWatchdog")
MP_STATUS_CHECK_INTERVAL = MANAGER_STATUS_CHECK_INTERVAL = 5.0

Fetch = Callable[[Any], Any]


def prepare(lifeline: Any, spooled_bytes: int) -> None:
    """Give this process what an old worker loop lacks, before that loop starts."""
    collate._use_shared_memory = True  # old loops set a global of their own by this name, to no effect
    collate.spooled_bytes = spooled_bytes
    random.seed = functools.partial(_seed_by_value, random.seed)
    threading.Thread(target=_exit_with_parent, args=(lifeline, os.getppid()), daemon=True).start()


def _seed_by_value(seed: Callable[..., None], a: Any = None, version: int = 2) -> None:
    """Old loops pass a tensor. Python 3.11 refuses it, and earlier ones seed with its address."""
    seed(a.item() if isinstance(a, torch.Tensor) else a, version)


def _exit_with_parent(lifeline: Any, parent: int) -> None:
    # Neither sign is enough: a fork server outlives the parent, and a bare fork of the parent holds the line open.
    try:
        while not lifeline.poll(1) and os.getppid() == parent:
            pass
    finally:
        os._exit(1)


def fetch_batch(dataset: Any, collate_fn: Fetch, indices: Any) -> Any:
    return collate_fn([dataset[index] for index in indices])


def serve(
    fetch: Fetch,
    index_queue: Any,
    data_queue: Any,
    done_event: Any,
    seed: Optional[int],
    init_fn: Optional[Callable[[int], None]],
    worker_id: int,
) -> None:
    """Answer each `(idx, indices)` with `(idx, batch or ExceptionWrapper)` until `None` comes."""
    try:
        torch.set_num_threads(1)
        if seed is not None:
            random.seed(int(seed))
            torch.manual_seed(int(seed))
        if done_event is not None and hasattr(data_queue, "cancel_join_thread"):
            data_queue.cancel_join_thread()
        failure = _attempt(init_fn, worker_id) if init_fn else None
        for index, indices in _requests(index_queue, done_event):
            data_queue.put((index, failure if isinstance(failure, ExceptionWrapper) else _attempt(fetch, indices)))
    except KeyboardInterrupt:
        pass  # the main process has had the same Ctrl-C, and reports it


def _attempt(function: Fetch, argument: Any) -> Any:
    try:
        return function(argument)
    except Exception:
        return ExceptionWrapper()


def _requests(index_queue: Any, done_event: Any) -> Iterator[Any]:
    if done_event is None:  # before torch 1.0, when the queue may have no time-out
        yield from iter(index_queue.get, None)
        return
    watchdog = ManagerWatchdog()
    while watchdog.is_alive():
        try:
            request = index_queue.get(timeout=MP_STATUS_CHECK_INTERVAL)
        except queue.Empty:
            continue
        if request is None:
            return
        if not done_event.is_set():
            yield request


def _worker_loop(dataset: Any, index_queue: Any, data_queue: Any, *rest: Any) -> None:
    """torch's own worker. `rest` is as in any release up to 1.1:

    0.3.0       collate_fn
    0.3.1, 0.4  collate_fn, seed, init_fn, worker_id
    1.0, 1.1    done_event, collate_fn, seed, init_fn, worker_id
    """
    forms = {1: (None, *rest, None, None, 0), 4: (None, *rest), 5: rest}
    if len(rest) not in forms:
        raise TypeError(f"_worker_loop() takes 4, 7 or 8 arguments, as in torch 0.3 to 1.1, but got {len(rest) + 3}")
    done_event, collate_fn, seed, init_fn, worker_id = forms[len(rest)]
    collate._use_shared_memory = True
    _set_worker_signal_handlers()
    fetch = functools.partial(fetch_batch, dataset, collate_fn)
    serve(fetch, index_queue, data_queue, done_event, seed, init_fn, worker_id)
    if len(rest) == 1:
        data_queue.put(None)  # which is how 0.3.0 stopped its helper thread
