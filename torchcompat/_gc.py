"""Python's garbage collector."""

import contextlib
import gc
from typing import Iterator


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """For work that makes many objects and no garbage, such as building a syntax tree."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextlib.contextmanager
def starting() -> Iterator[None]:
    """For the imports at a process's start. What they make lasts, so it goes straight to the oldest generation."""
    with paused():
        yield
        gc.freeze()
        gc.unfreeze()
