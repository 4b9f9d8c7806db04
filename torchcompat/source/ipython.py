"""Which running code is a notebook's cell. Each front end names its cells in its own way, so IPython is asked."""

import sys
from typing import Any, Set

# What IPython calls the code that `%time` and `%timeit` run, whichever cell it came from.
TIMED = ("<timed exec>", "<timed eval>", "<magic-timeit>")

seen_cells: Set[str] = set()  # under `run`, which also hears of those that `%run other.ipynb` keeps to itself


def running_shell() -> Any:
    """IPython's shell, or None. It is not imported for this."""
    shell_class = getattr(sys.modules.get("IPython.core.interactiveshell"), "InteractiveShell", None)
    return shell_class.instance() if shell_class and shell_class.initialized() else None


def is_cell(filename: str) -> bool:
    if filename in seen_cells:
        return True
    shell = running_shell()
    if shell is None:
        return False
    since_ipython_8 = getattr(getattr(shell, "compile", None), "_filename_map", ())
    before = getattr(sys.modules.get("linecache"), "_ipython_cache", ())
    return filename in since_ipython_8 or filename in before or filename in TIMED
