"""Old iteration for the loaders and samplers that the project made, whoever iterates them.

The caller is no guide here: it is often tqdm, a prefetching thread or a training framework.
"""

import contextlib
import functools
import weakref
from typing import Any, Iterator

from torchcompat._typing import Function


def adopting(cls: Any, iterate: Function) -> Function:
    """A wrapper for `cls.__init__`, after which that instance's `__iter__` is ``iterate(original, self)``."""
    # Kept apart from the instances, whose pickles stay as they were.
    adopted: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    @functools.lru_cache(maxsize=None)
    def patch_once() -> None:
        original = cls.__iter__

        @functools.wraps(original)
        def __iter__(self: Any) -> Any:
            return iterate(original, self) if id(self) in adopted else original(self)

        cls.__iter__ = __iter__

    def initialize(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        patch_once()
        adopted[id(self)] = self

    return initialize


@contextlib.contextmanager
def swapped(owner: Any, name: str, value: Any) -> Iterator[None]:
    """Change an attribute for a moment, even one that a loader has frozen."""
    attributes = vars(owner)
    previous, attributes[name] = attributes[name], value
    try:
        yield
    finally:
        attributes[name] = previous
