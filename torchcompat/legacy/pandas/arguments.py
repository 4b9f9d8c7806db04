"""Calls and indices that pandas no longer takes."""

import re
from typing import Any

import numpy as np

from torchcompat import effects, versions
from torchcompat._typing import Function
from torchcompat.legacy._signatures import parameters

_UNITS = {"L": "ms", "S": "s", "T": "min", "H": "h", "M": "ME", "Q": "QE", "Y": "YE", "A": "YE"}
_FILLS = {"ffill": "ffill", "pad": "ffill", "bfill": "bfill", "backfill": "bfill"}


def read_csv(original: Function, *args: Any, **kwargs: Any) -> Any:
    names = ("delim_whitespace", "error_bad_lines", "warn_bad_lines", "squeeze", "infer_datetime_format")
    gone = {name: kwargs.pop(name) for name in names if name in kwargs and name not in parameters(original)}
    by_lines = [name for name in ("sep", "delimiter") if kwargs.get(name) == "\n"]
    if gone or by_lines:
        effects.note("pandas-signatures")
    kwargs.update(dict.fromkeys(by_lines, "\x1f"))  # no more likely within a line than a newline is
    if gone.get("delim_whitespace"):
        kwargs["sep"] = r"\s+"
    if not gone.get("error_bad_lines", True):
        kwargs["on_bad_lines"] = "warn" if gone.get("warn_bad_lines", True) else "skip"
    table = original(*args, **kwargs)
    return table.squeeze("columns") if gone.get("squeeze") else table


def fillna(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("method") not in _FILLS or not versions.at_least("pandas", "3.0"):
        return original(self, *args, **kwargs)
    effects.note("pandas-signatures")
    return getattr(self, _FILLS[kwargs.pop("method")])(**kwargs)


def _frequency(text: Any) -> Any:
    found = re.fullmatch(r"(\d*)([A-Z])", text) if isinstance(text, str) else None
    if not found or found[2] not in _UNITS or not versions.at_least("pandas", "3.0"):
        return text
    effects.note("pandas-signatures")
    return found[1] + _UNITS[found[2]]


def date_range(original: Function, *args: Any, **kwargs: Any) -> Any:
    if "freq" in kwargs:
        kwargs["freq"] = _frequency(kwargs["freq"])
    return original(*args[:3], *map(_frequency, args[3:4]), *args[4:], **kwargs)


def resample(original: Function, self: Any, rule: Any, *args: Any, **kwargs: Any) -> Any:
    return original(self, _frequency(rule), *args, **kwargs)


def skip_text_columns(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(self, *args, **kwargs)
    except (TypeError, ValueError):
        if "numeric_only" in kwargs:
            raise
    # A column of objects counted if they were numbers.
    result = original(self.infer_objects() if hasattr(type(self), "iloc") else self, *args, **kwargs, numeric_only=True)
    effects.note("pandas-text-columns")
    return result


def item(original: Function, self: Any, key: Any) -> Any:
    try:
        return original(self, key)
    except KeyError:
        has_no_numbers = self.index.inferred_type in ("string", "datetime64", "date", "bytes")
        if not has_no_numbers or isinstance(key, tuple) or np.asarray(key).dtype.kind not in "iu":
            raise
        found = self.iloc[key]
    except ValueError as error:
        if "Multi-dimensional indexing" not in str(error):
            raise
        found = np.array(self)[key]
    effects.note("pandas-series-index")
    return found
