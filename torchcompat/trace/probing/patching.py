"""Watching a library's function, and telling whose code called it."""

import functools
from types import FrameType, ModuleType
from typing import Any, Callable

from torchcompat.folders import OWN_PACKAGE, STANDARD_LIBRARY


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Send the calls of a module's function or a class's method, if it has that, to `wrapper(original, ...)`."""
    original = getattr(owner, name, None)
    if original is not None:

        @functools.wraps(original)
        def wrapped(*args: Any, **kwargs: Any) -> Any:
            return wrapper(original, *args, **kwargs)

        if isinstance(owner, ModuleType):  # where pickle is to find it
            wrapped.__module__, wrapped.__qualname__ = owner.__name__, name
        setattr(owner, name, wrapped)


def is_ours_or_pythons(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    is_standard = file.startswith((*STANDARD_LIBRARY, "<frozen")) and not is_installed(frame)
    return is_standard or file.startswith(OWN_PACKAGE)


def is_installed(frame: FrameType) -> bool:
    return "-packages" in frame.f_code.co_filename
