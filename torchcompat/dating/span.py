"""The releases of torch that a project can have been written for."""

from typing import NamedTuple, Optional

from torchcompat.dating.timeline import last_of
from torchcompat.versions import release


class Span(NamedTuple):
    oldest: str = "0"
    newest: Optional[str] = None  # None if it may be today's torch; "0.4" takes in 0.4.1
    likely: Optional[str] = None  # the one release to go by, where the evidence allows that

    def lies_in(self, first: str, since: str) -> bool:
        """Whether the project had the behaviour that began with `first` and ended with `since`."""
        if self.likely:
            return release(first) <= release(self.likely) < release(since)
        ends_before = self.newest is not None and last_of(self.newest) < release(since)
        return ends_before and release(first) <= release(self.oldest)

    def overlaps(self, first: str, since: str) -> bool:
        """Whether it may have had that behaviour."""
        began = self.newest is None or release(first) <= last_of(self.newest)
        return began and release(self.oldest) < release(since)

    def __str__(self) -> str:
        if self.likely or self.oldest == self.newest:
            return self.likely or self.oldest
        if self.newest is None:
            return f"{self.oldest} or later"
        return f"{self.newest} or earlier" if self.oldest == "0" else f"{self.oldest} to {self.newest}"
