"""The methods and names that each of pandas 1, 2 and 3 removed."""

from typing import Any, Tuple

import numpy as np
import pandas as pd

from torchcompat import context, versions


def as_matrix(self: Any, columns: Any = None) -> Any:
    return np.array(self if columns is None or self.ndim == 1 else self.reindex(columns=columns))


def get_values(self: Any) -> Any:
    return np.array(self)


def ravel(self: Any, order: str = "C") -> Any:
    return np.array(self)


def nonzero(self: Any) -> Any:
    return np.asarray(self).nonzero()


def get_value(self: Any, index: Any, col: Any = None, takeable: bool = False) -> Any:
    if self.ndim == 1:
        return (self.iat if col or takeable else self.at)[index]
    return (self.iat if takeable else self.at)[index, col]


def set_value(self: Any, *args: Any, takeable: bool = False, **kwargs: Any) -> Any:
    names = ("label", "value") if self.ndim == 1 else ("index", "col", "value")
    given = {"takeable": takeable, **dict(zip((*names, "takeable"), args)), **kwargs}
    place = tuple(given[name] for name in names[:-1])
    (self.iat if given["takeable"] else self.at)[place if place[1:] else place[0]] = given["value"]
    return self


def _is_position(axis: Any, key: Any) -> bool:
    if axis.inferred_type in ("integer", "floating", "mixed-integer"):
        return False
    if isinstance(key, slice):
        return all(end is None or pd.api.types.is_integer(end) for end in (key.start, key.stop))
    is_level = axis.nlevels > 1 and axis.levels[0].inferred_type == "integer"
    return not is_level and np.asarray(key).dtype.kind in "iu"


class _IxIndexer:
    def __init__(self, table: Any) -> None:
        self._table = table

    def _keys(self, key: Any) -> Tuple[Any, ...]:
        return key if isinstance(key, tuple) and self._table.ndim == 2 else (key,)

    def __getitem__(self, key: Any) -> Any:
        part = self._table
        for number, each in reversed(list(enumerate(self._keys(key)))):
            indexer = part.iloc if _is_position(self._table.axes[number], each) else part.loc
            part = indexer[:, each] if number else indexer[each]
        return part

    def __setitem__(self, key: Any, value: Any) -> None:
        pairs = zip(self._table.axes, self._keys(key))
        labels = tuple(axis[each] if _is_position(axis, each) else each for axis, each in pairs)
        self._table.loc[labels if labels[1:] else labels[0]] = value


ix = property(_IxIndexer)


def append(self: Any, other: Any, ignore_index: bool = False, verify_integrity: bool = False, sort: Any = None) -> Any:
    if self.ndim == 2 and isinstance(other, (dict, pd.Series)):
        row = pd.Series(other)
        if row.name is None and not ignore_index:
            raise TypeError("a row without a name can be appended only with ignore_index=True")
        other = row.to_frame().T.infer_objects()
        if _is_written_before("1.9"):  # pandas 1.3
            other = other[sorted(other, key=lambda label: (isinstance(label, str), label))]
        sort = False
    elif self.ndim == 2 and isinstance(other, list) and other and not isinstance(other[0], pd.DataFrame):
        other = pd.DataFrame(other)
        if other.columns.isin(self.columns).all():
            other = other.reindex(columns=self.columns)
    parts = [self, *other] if isinstance(other, (list, tuple)) else [self, other]
    if self.ndim == 2 and sort is None:  # up to pandas 0.25, columns that differed in any way were sorted
        columns = {tuple(part.columns) for part in parts if len(part.columns)}
        sort = len(columns) > 1 and _is_written_before("1.5")
    joined = pd.concat(parts, ignore_index=ignore_index, verify_integrity=verify_integrity, sort=bool(sort))
    return joined if len(self) else joined.infer_objects()  # a table without rows has columns of objects


def _is_written_before(torch: str) -> bool:
    return versions.release(context.written_for() or versions.NEWEST_TORCH) < versions.release(torch)


def iteritems(self: Any) -> Any:
    return self.items()


def save(self: Any) -> None:
    self.close()


def _week(dates: Any) -> Any:
    weeks = dates.isocalendar().week
    weeks = weeks.astype("float64" if weeks.hasnans else "int64").rename(dates.year.name)
    return pd.Index(weeks) if isinstance(dates, pd.Index) else weeks


week = weekofyear = property(_week)


def applymap(self: Any, *args: Any, **kwargs: Any) -> Any:
    return self.map(*args, **kwargs)


def value_counts(values: Any, sort: bool = True, ascending: bool = False, normalize: bool = False, **rest: Any) -> Any:
    return pd.Series(values).value_counts(normalize=normalize, sort=sort, ascending=ascending, **rest)
