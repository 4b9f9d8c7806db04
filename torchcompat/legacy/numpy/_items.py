"""A proxy for the array in ``array[index]``, so that a shim sees the index and the value."""

from typing import Any


class Items:
    """Subclasses change reading or writing. `array` may be another of these, where several shims apply."""

    __slots__ = ("array",)

    def __init__(self, array: Any) -> None:
        self.array = array

    @property
    def dtype(self) -> Any:
        return self.array.dtype

    @property
    def ndim(self) -> Any:
        return self.array.ndim

    def __getitem__(self, index: Any) -> Any:
        return self.array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.array[index] = value
