"""Results of OpenCV's functions that have another shape."""

from typing import Any, Optional

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy._lists import NotingList


class Found(tuple):  # type: ignore[type-arg]
    """The contours and their hierarchy, and the image for code that unpacks three values."""

    image: Any

    def __reduce__(self) -> Any:
        return tuple, (tuple(self),)


def find_contours(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    found = Found(original(image, *args, **kwargs))
    found.image = image
    return found


def with_image(original: Function, found: Found, count: Optional[int], *details: Any) -> Any:
    if count != 3:
        return original(found, count, *details)
    effects.note("opencv-contours")
    return (found.image, *found)


def contours_as_list(original: Function, *args: Any, **kwargs: Any) -> Any:
    contours, hierarchy = original(*args, **kwargs)
    return NotingList(contours, "opencv-indices"), hierarchy


def as_list(original: Function, *args: Any, **kwargs: Any) -> Any:
    return NotingList(original(*args, **kwargs), "opencv-indices")


def as_column(break_id: str, dimensions: int) -> Function:
    """Adds a second axis to a result that has so many dimensions."""

    def wrapper(original: Function, *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        if getattr(result, "ndim", None) != dimensions:
            return result
        effects.note(break_id)
        return result[:, None]

    return wrapper
