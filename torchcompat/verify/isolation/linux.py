"""The system calls of Linux that Python does not wrap."""

import ctypes
import os
from typing import Any


def call(function: str, *arguments: Any) -> int:
    """Call a function of the C library. Strings are passed as paths, and a failure raises OSError."""
    converted = [
        os.fsencode(each) if isinstance(each, str) else ctypes.c_long(each) if isinstance(each, int) else each
        for each in arguments
    ]
    result = int(getattr(ctypes.CDLL(None, use_errno=True), function)(*converted))
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result


def prctl(option: int, *values: Any) -> None:
    call("prctl", option, *values, *[0] * (4 - len(values)))
