"""A library addresses a warning to its caller. Where that is a shim, the warning goes to the line that called it."""

import functools
import warnings
from itertools import dropwhile
from typing import Any

from torchcompat import frames
from torchcompat.folders import OWN_PACKAGE, below


@functools.lru_cache(maxsize=None)
def install() -> None:
    """Every warning that is shown passes this function, also where `showwarning` or the log has been replaced."""
    module: Any = warnings
    module._showwarnmsg = functools.partial(_show_at_caller, module._showwarnmsg)


def _show_at_caller(show: Any, warning: warnings.WarningMessage) -> None:
    if below(str(warning.filename), OWN_PACKAGE):
        from_there = dropwhile(lambda frame: frame.f_code.co_filename != warning.filename, frames.outward())
        caller = next((frame for frame in from_there if not below(frame.f_code.co_filename, OWN_PACKAGE)), None)
        if caller:
            warning.filename, warning.lineno = caller.f_code.co_filename, caller.f_lineno
    show(warning)
