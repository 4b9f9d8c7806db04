"""Wrappers for the calls that torch's own loader no longer takes."""

import inspect
from typing import Any

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.loader.pin_memory import _pin_memory_loop
from torchcompat.legacy.loader.queues import ResultQueue
from torchcompat.legacy.loader.worker import _worker_loop

string_classes = (str, bytes)


def _accepts(function: Function, *args: Any, **kwargs: Any) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    return True


def pin_memory_loop(original: Function, in_queue: Any, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(in_queue, ResultQueue) and _accepts(original, in_queue, *args, **kwargs):
        return original(in_queue, *args, **kwargs)
    effects.note("loader-internals")
    return _pin_memory_loop(in_queue, *args, **kwargs)


def worker_loop(original: Function, *args: Any, **kwargs: Any) -> Any:
    if kwargs or len(args) > 8 or _accepts(original, *args):
        return original(*args, **kwargs)
    effects.note("loader-internals")
    return _worker_loop(*args)


def next_batch(original: Any, iterator: Any) -> Any:
    if original is not None:
        return original(iterator)
    effects.note("loader-next")
    return next(iterator)


def sampler_init(original: Function, sampler: Any, *args: Any, **kwargs: Any) -> None:
    try:
        original(sampler, *args, **kwargs)
    except TypeError as error:
        is_old_call = len(args) + len(kwargs) == 1 and set(kwargs) <= {"data_source"}
        if not is_old_call or "object.__init__()" not in str(error):
            raise
        effects.note("sampler-init")
