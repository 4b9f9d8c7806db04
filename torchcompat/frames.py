"""Who called? Walking up the stack."""

import os
import sys
from types import FrameType
from typing import Callable, Iterator, Optional

from torchcompat.folders import OWN_PACKAGE

# Before Python 3.13, this is whose frame lies between a deprecated function of torch and its caller.
DECORATORS = "typing_extensions"
_OWN_FILES = tuple(os.path.join(folder, "") for folder in OWN_PACKAGE)


def outward(frame: Optional[FrameType] = None) -> Iterator[FrameType]:
    """Every frame from this one, or else from the caller's, to the outermost of its thread."""
    frame = frame or sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def caller(where: Callable[[FrameType], object] = bool) -> Optional[FrameType]:
    """The nearest frame outside this package for which `where` holds."""
    frame: Optional[FrameType] = sys._getframe(1)  # not by `outward`: a generator would slow every patched layer
    while frame and (frame.f_code.co_filename.startswith(_OWN_FILES) or not where(frame)):
        frame = frame.f_back
    return frame


def package_of(frame: Optional[FrameType]) -> str:
    """The top-level package whose code is running in `frame`, be it imported or started with `-m`."""
    if not frame:
        return ""
    name = frame.f_globals.get("__name__")
    if name == "__main__":
        name = frame.f_globals.get("__package__") or name
    return str(name).partition(".")[0]
