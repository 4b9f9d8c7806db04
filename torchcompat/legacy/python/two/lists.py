"""What Python 2 gave as a list, and the order of its dictionaries."""

import builtins
import collections
import itertools
from collections.abc import MappingView
from typing import Any, List

from torchcompat import effects


def _listed(items: Any) -> List[Any]:
    effects.note("python2-lists")
    return list(items)


def zip(*sequences: Any) -> List[Any]:
    return _listed(builtins.zip(*sequences))


def range(*bounds: Any) -> List[Any]:
    return _listed(builtins.range(*bounds))


def map(function: Any, first: Any, *others: Any) -> List[Any]:
    """It filled up the shorter sequences with None, and took None for a function that changes nothing."""
    if not others:
        return _listed(first if function is None else builtins.map(function, first))
    rows = itertools.zip_longest(first, *others)
    return _listed(rows if function is None else itertools.starmap(function, rows))


def filter(function: Any, sequence: Any) -> Any:
    kept = _listed(builtins.filter(function, sequence))
    return "".join(kept) if isinstance(sequence, str) else tuple(kept) if isinstance(sequence, tuple) else kept


class listing:
    """Stands for a value whose `keys`, `values` or `items` is about to be called."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __getattr__(self, name: str) -> Any:
        result = getattr(self._value, name)()
        return lambda: _listed(result) if isinstance(result, MappingView) else result


def numbered(labels: Any) -> Any:
    """Warn if `labels` is a dictionary whose order Python 2 did not keep."""
    if isinstance(labels, dict) and not isinstance(labels, collections.OrderedDict):
        is_counting = all(type(key) is int and key == index for index, key in enumerate(labels))
        if len(labels) > 1 and not is_counting:
            effects.warn_inexact(
                "this numbers the keys of a dictionary, whose order was another in Python 2, so weights from then "
                "will not fit; see `torchcompat explain python2-dict-order`"
            )
    return labels
