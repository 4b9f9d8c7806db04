"""Numbers that OpenCV's functions converted, and now refuse."""

from typing import Any, Sequence

import cv2

from torchcompat import effects
from torchcompat._typing import Function

_REAL_POINTS = ("center", "pt")


def converting(parameters: Sequence[str]) -> Function:
    kinds = {name: float for name in parameters if name in _REAL_POINTS}
    kinds.update({name[:-1]: int for name in parameters if name.endswith("*")})  # type: ignore[misc]
    names = [name.rstrip("*") for name in parameters]

    def wrapper(original: Function, *args: Any, **kwargs: Any) -> Any:
        try:
            return original(*args, **kwargs)
        except (cv2.error, TypeError) as error:
            if not any(
                words in str(error) for words in ("Can't parse", "required to be an integer", "function takes exactly")
            ):
                raise
        leading = [_converted(value, kinds.get(name)) for name, value in zip(names, args)]
        named = {name: _converted(value, kinds.get(name)) for name, value in kwargs.items()}
        result = original(*leading, *args[len(leading) :], **named)
        effects.note("opencv-float-points")
        return result

    return wrapper


def _converted(value: Any, kind: Any) -> Any:
    if kind is None or value is None or type(value) in (float, str):
        return value
    if isinstance(value, (tuple, list)):
        return tuple(_converted(each, kind) for each in value)
    return kind(value.item() if hasattr(value, "item") else value)
