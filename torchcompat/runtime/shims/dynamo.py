"""Keeping `torch.compile` out of the runtime, whose caches and imports it cannot trace.

Where only loud shims apply, a graph gets today's behaviour and stays whole. Any other shim breaks the graph.
"""

import functools
import sys
from types import ModuleType
from typing import Any, Callable, List

from torchcompat import versions
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.effects import run_while_compiling
from torchcompat.runtime import HELPERS
from torchcompat.runtime.shims.shim import Shim, is_needed

is_tracing: Callable[[], bool] = bool
untraced: Callable[..., Any]  # calls its first argument with the others


def on_import(dynamo: ModuleType) -> None:
    global is_tracing, untraced
    if not versions.at_least("torch", "2.4"):
        _leave_uncompiled(dynamo)
    else:
        untraced = dynamo.disable(lambda function, *arguments: function(*arguments))
        is_tracing = sys.modules["torch"].compiler.is_dynamo_compiling


@functools.lru_cache(maxsize=None)
def _leave_uncompiled(dynamo: Any) -> None:
    """Up to torch 2.3 it crashes on rewritten functions, so they run as they are."""
    (dynamo.skipfiles if hasattr(dynamo, "skipfiles") else dynamo.trace_rules).add("torchcompat")
    translator = dynamo.symbolic_convert.InstructionTranslatorBase
    plain = translator.load_builtin

    def load_builtin(self: Any, instruction: Any) -> Any:
        if instruction.argval == HELPERS:
            raise dynamo.exc.SkipFrame("torchcompat rewrote this function")
        return plain(self, instruction)

    translator.load_builtin = load_builtin


def ids_of(shims: List[Shim]) -> str:
    """One string, because only a constant can be handed to `breaks_graph`."""
    return " ".join(shim.record.id for shim in shims)


@run_while_compiling
def breaks_graph(ids: str) -> bool:
    return any(BREAKS[name].kind is not Kind.LOUD and is_needed(BREAKS[name]) for name in ids.split())
