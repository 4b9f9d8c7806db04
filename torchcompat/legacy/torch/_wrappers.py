"""The other forms in which a torch function can be called."""

import functools
from typing import Any

from torchcompat import effects
from torchcompat._typing import Function


def with_out(function: Function) -> Function:
    """Add the keyword `out`: a tensor for each result, which is resized and filled."""

    @functools.wraps(function)
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if out is None:
            return result
        if not isinstance(result, tuple):
            return out.resize_(result.shape).copy_(result)
        if not isinstance(out, (tuple, list)) or len(out) != len(result):
            raise TypeError(f"{function.__name__}(): out must be a tuple of {len(result)} tensors")
        filled = [target.resize_(value.shape).copy_(value) for target, value in zip(out, result)]
        return result._make(filled) if hasattr(result, "_make") else type(result)(filled)

    return call


def as_wrapper(break_id: str, stand_in: Function) -> Function:
    """A wrapper for a method that is gone, or for a function that is still there only to raise."""

    def wrapper(original: Any, *args: Any, **kwargs: Any) -> Any:
        effects.note(break_id)
        return stand_in(*args, **kwargs)

    return wrapper
