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
