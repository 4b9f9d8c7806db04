"""Small helpers that left torch."""

import itertools
import operator
from typing import Any, Callable, Iterable, Iterator


def accumulate(iterable: Iterable[Any], fn: Callable[[Any, Any], Any] = operator.add) -> Iterator[Any]:
    return itertools.accumulate(iterable, fn)
