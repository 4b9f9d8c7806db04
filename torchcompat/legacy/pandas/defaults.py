"""What pandas does differently without an error."""

import re
from types import ModuleType
from typing import Any

from torchcompat import effects
from torchcompat._typing import Function


def replace(original: Function, self: Any, pat: Any, repl: Any = None, *args: Any, **kwargs: Any) -> Any:
    is_plain = isinstance(pat, str) and (len(pat) == 1 or re.escape(pat) == pat) and isinstance(repl, str)
    if not (args[3:] or "regex" in kwargs or is_plain or isinstance(pat, dict)):
        effects.note("pandas-2-defaults")
        kwargs["regex"] = True
    return original(self, pat, repl, *args, **kwargs)


def text_as_objects(pandas: ModuleType) -> None:
    effects.note("pandas-strings")
    pandas.set_option("future.infer_string", False)


def concat(original: Function, objs: Any, *args: Any, **kwargs: Any) -> Any:
    parts = list(objs.values()) if isinstance(objs, dict) else objs if isinstance(objs, (list, tuple)) else ()
    other_axis = "index" if (args[0] if args else kwargs.get("axis")) in (1, "columns") else "columns"
    labels = [getattr(part, other_axis) for part in parts if hasattr(part, other_axis)]
    is_outer = (args[1] if args[1:] else kwargs.get("join", "outer")) == "outer"
    if is_outer and kwargs.get("sort") is None and not all(each.equals(labels[0]) for each in labels):
        effects.note("pandas-labels")
        kwargs["sort"] = True
    return original(objs, *args, **kwargs)


def label_of(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    position = int(original(self, *args, **kwargs))
    if position < 0 or self.index[position] == position:
        return original(self, *args, **kwargs)
    effects.note("pandas-labels")
    return self.index[position]
