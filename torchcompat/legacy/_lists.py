"""A list in the place of what has become a tuple."""

from typing import Any, Iterable

from torchcompat import effects
from torchcompat._typing import Function


def _noting(name: str) -> Function:
    def method(self: "NotingList", *args: Any, **kwargs: Any) -> Any:
        if self.break_id:  # none where `type(value)(items)` made it
            effects.note(self.break_id)
        return getattr(list, name)(self, *args, **kwargs)

    return method


class NotingList(list):  # type: ignore[type-arg]
    """Reports an effect only when it is used in a way that a tuple would refuse. It pickles as a plain list."""

    def __init__(self, items: Iterable[Any] = (), break_id: str = "") -> None:
        super().__init__(items)
        self.break_id = break_id

    def __reduce__(self) -> Any:
        return list, (list(self),)

    __add__, __iadd__, __setitem__, __delitem__ = map(_noting, ("__add__", "__iadd__", "__setitem__", "__delitem__"))
    append, extend, insert, pop, reverse, sort = map(_noting, ("append", "extend", "insert", "pop", "reverse", "sort"))
