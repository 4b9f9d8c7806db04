"""How an old behaviour says that it made a difference, without knowing who listens."""

import sys
import warnings
from itertools import takewhile
from typing import Any, Callable, NoReturn, TypeVar

from torchcompat import context, frames

Function = TypeVar("Function", bound=Callable[..., Any])


class InexactWarning(UserWarning):
    """The old result could not be given back exactly."""


def run_while_compiling(function: Function) -> Function:
    """Have `torch.compile` call `function` once and keep the result, where it would fail to trace it."""
    vars(function)["_dynamo_marked_constant"] = True  # what torch.compiler.assume_constant_result does
    return function


def only_if(concerns: Callable[..., object]) -> Callable[[Function], Function]:
    """Skip an operator's wrapper for operands that it would leave unchanged.

    `concerns(*operands)` may depend on nothing but their classes and dtypes, for it is asked once for each combination.
    """

    def mark(wrapper: Function) -> Function:
        vars(wrapper)["concerns"] = concerns
        return wrapper

    return mark


@run_while_compiling
def note(break_id: str) -> None:
    """Say that this call would have failed, or given another result, without the shim."""
    for listener in context.current.listeners:
        listener(break_id)


def refuse(error: Exception) -> NoReturn:
    """Raise `error` so that the project cannot catch it and carry on."""
    context.current.stop(error)
    raise error


def note_inexact(message: str) -> None:
    """Name in the summary a difference that no shim undoes. Unlike a warning, it comes once and cannot be filtered."""
    (context.current.note_inexact or warn_inexact)(message)


def warn_inexact(message: str) -> None:
    """Warn at the nearest line that is neither ours nor torch's."""
    stack = frames.outward(sys._getframe())
    skipped = takewhile(lambda frame: frames.package_of(frame) in ("torchcompat", "torch"), stack)
    warnings.warn(f"torchcompat: {message}", InexactWarning, stacklevel=1 + len(list(skipped)))
