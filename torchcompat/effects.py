"""How an old behaviour says that it made a difference, without knowing who listens."""

import sys
import warnings
from types import FrameType
from typing import Any, Callable, Dict, List, Optional, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

listeners: List[Callable[[str], None]] = []
advice: Dict[str, None] = {}  # in order, each once
run_folder: Optional[str] = None  # for files that the processes of one run share; private, and removed at its end


class InexactWarning(UserWarning):
    """The old result could not be given back exactly."""


def run_while_compiling(function: Function) -> Function:
    """Have `torch.compile` call `function` once and keep the result, where it would fail to trace it."""
    vars(function)["_dynamo_marked_constant"] = True  # what torch.compiler.assume_constant_result does
    return function


def only_if(concerns: Callable[..., object]) -> Callable[[Function], Function]:
    """Spare an operator's wrapper the operands that it would pass on as they are.

    `concerns(*operands)` may depend on nothing but their classes and dtypes, for it is asked once for each combination.
    """

    def mark(wrapper: Function) -> Function:
        vars(wrapper)["concerns"] = concerns
        return wrapper

    return mark


@run_while_compiling
def note(break_id: str) -> None:
    """Say that this call would have failed, or given another result, without the shim."""
    for listener in listeners:
        listener(break_id)


def advise(text: str) -> None:
    """Leave a line for the user, to be shown only if the run fails."""
    advice[text] = None


def calling_frame() -> FrameType:
    """The first frame outside this package."""
    frame = sys._getframe(1)
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith("torchcompat."):
        frame = frame.f_back
    return frame


def warn_inexact(message: str) -> None:
    """Warn at the nearest line that is neither ours nor torch's."""
    frame: Optional[FrameType] = sys._getframe()
    level = 1
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in ("torchcompat", "torch"):
        frame, level = frame.f_back, level + 1
    warnings.warn(f"torchcompat: {message}", InexactWarning, stacklevel=level)
