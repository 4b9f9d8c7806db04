"""The aliases that many modules use."""

from typing import Any, Callable

Function = Callable[..., Any]
WhenImported = Callable[[str, Callable[[Any], None]], None]  # calls back once a module of that name is imported
