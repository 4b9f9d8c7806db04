"""Wrappers for functions whose parameters or defaults changed, made from the rows in the catalog."""

import functools
import inspect
from typing import Any, Container, Mapping, Optional, Sequence

from torchcompat import effects
from torchcompat._typing import Function


def signature(break_id: str, kept: int, names: Sequence[str], keywords: Mapping[str, str]) -> Function:
    """Passes the arguments after the first `kept` under `names`, and renames or drops `keywords`."""

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        original, args = args[0], args[1:]
        named = dict(zip(names, args[kept:]))
        # A call that the old function refused too is left for today's to refuse.
        if named and len(args) <= kept + len(names) and not named.keys() & kwargs.keys():
            effects.note(break_id)
            args, kwargs = args[:kept], {**named, **kwargs}
        for old in keywords.keys() & kwargs.keys():
            if old not in parameters(original):
                effects.note(break_id)
                value = kwargs.pop(old)
                if keywords[old] and value is not None:
                    kwargs.setdefault(keywords[old], value)
        return original(*args, **kwargs)

    return wrapper


def default(break_id: str, keyword: str, position: Optional[int], value: Any) -> Function:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        original, args = args[0], args[1:]
        if keyword not in kwargs and (position is None or len(args) <= position):
            effects.note(break_id)
            kwargs[keyword] = value
        return original(*args, **kwargs)

    return wrapper


def parameters(original: Function) -> Container[str]:
    """The names that the library's function takes today, inside any wrappers."""
    return _parameters(innermost(original))


def innermost(original: Function) -> Function:
    """The library's own function, inside the wrappers of other records."""
    while isinstance(original, functools.partial):
        original = original.args[0]
    return original


@functools.lru_cache(maxsize=None)
def _parameters(function: Function) -> Container[str]:
    return inspect.signature(function).parameters
