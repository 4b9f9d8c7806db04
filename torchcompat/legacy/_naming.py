"""Calls whose old result no shim gives back."""

from typing import Any, Optional

from torchcompat import effects
from torchcompat._typing import Function


def naming(text: str, keyword: str, position: int, value: Optional[str]) -> Function:
    """A wrapper that puts `text` into the summary. With a `keyword`, only if that argument is true, or is `value`."""

    def wrapper(original: Function, *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        argument = args[position] if args[position:] else kwargs.get(keyword)
        if not keyword or (argument == value if value else hasattr(argument, "__len__") or argument):
            effects.note_inexact(text)
        return result

    return wrapper
