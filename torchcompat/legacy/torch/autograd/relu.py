"""A ReLU that keeps its input for the backward pass, so that its result may be edited.

That takes more memory, and so more time. A layer, or a function that calls `relu`, goes back to today's ReLU once two
backward passes have gone through it and no result anywhere was edited.
"""

import weakref
from typing import Any

import torch

from torchcompat import effects, frames
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import STOCK_CLASSES, is_opaque

_WATCHED_PASSES = 2


class _Usage:
    """The backward passes that have gone through one layer or function."""

    def __init__(self) -> None:
        self.passes = 0

    def watch(self, result: Any) -> None:
        passes = self.passes

        def count(gradient: Any) -> None:
            self.passes = max(self.passes, passes + 1)

        result.register_hook(count)
        weakref.finalize(result, _check, result.detach(), result._version)


_usages: "weakref.WeakKeyDictionary[Any, _Usage]" = weakref.WeakKeyDictionary()
_was_edited = False


def _check(result: Any, version: int) -> None:
    global _was_edited
    if result._version != version:
        _was_edited = True
        effects.note("relu-edit")


def _keeping_input(user: Any, input: Any) -> Any:
    """The old ReLU of `input`, or None where today's will do."""
    is_stock = type(input) in STOCK_CLASSES or type(input) is torch.nn.Parameter
    if not (is_stock and input.requires_grad and torch.is_grad_enabled()):
        return None
    usage = _usages.get(user) or _usages.setdefault(user, _Usage())
    if (usage.passes >= _WATCHED_PASSES and not _was_edited) or is_opaque(input) or input.layout is not torch.strided:
        return None
    result = torch.threshold(input, 0, 0)
    if _was_edited:
        effects.note("relu-edit")
    else:
        usage.watch(result)
    return result


def relu(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    is_in_place = any(args) or any(kwargs.values())
    caller = None if is_in_place or is_opaque(input) else frames.caller()
    result = caller and _keeping_input(caller.f_code, input)
    return original(input, *args, **kwargs) if result is None else result


def relu_layer(original: Function, self: Any, input: Any) -> Any:
    result = None if self.inplace else _keeping_input(self, input)
    return original(self, input) if result is None else result
