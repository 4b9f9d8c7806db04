"""The aliases that many modules use."""

from typing import Any, Callable

Function = Callable[..., Any]
