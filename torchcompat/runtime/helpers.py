"""All that rewritten code calls.

cloudpickle stores such code, so a helper keeps its name, and passes over a name or form that no shim of this run has.
"""

import ast
import builtins
import functools
import sys
from types import FunctionType
from typing import Any, Callable, List, Optional

from torchcompat.catalog import PYTHON2
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.rewriting import SET_ORDER, Targets, jit
from torchcompat.runtime.shims import by_value, wrapped
from torchcompat.runtime.shims.operators import AugmentedHolder
from torchcompat.runtime.shims.wiring import LocalShims, ProcessShims
from torchcompat.source.forms import FUNCTION_NAMES
from torchcompat.source.project import Project


class Helpers:
    """Making one changes nothing in the process; `install` does that."""

    # These are read most, and a slot is read fastest.
    __slots__ = ("__dict__", "numbers", "plain", "scalars", "sequences")

    def __init__(
        self, shims: List[str], project: Project, journal: Optional[Journal] = None, sorts_sets: bool = False
    ) -> None:
        self._process = ProcessShims(shims, project)
        self._local = local = LocalShims(shims, project)
        targets = Targets(local.names.names, local.methods.names, local.syntax.forms)
        self.in_order: Callable[[Any], Any] = lambda value: value
        if sorts_sets:
            from torchcompat.runtime.rewriting.sets import in_order

            self.in_order = in_order
            targets = targets._replace(forms=targets.forms | {SET_ORDER})

        def note_async(file: str, line: int) -> None:
            if journal:
                journal.add(local.syntax.ids["async="], file, line)

        self.compiler = Compiler(targets, note_async, PYTHON2.intersection(shims))
        self.swap = local.names.swap
        self.tag = by_value.AnyTag()
        self.unwrapped = wrapped.unwrapped
        self.restored = wrapped.restored
        self.receiver = local.methods.receiver
        self.holder = local.holder
        self.getattr = local.getattr
        self.operand = local.syntax.operand
        self.Target = AugmentedHolder
        # The classes that no rule is about, for the tests of `shortcut`.
        # As keys, because the compiler of torch 2.6 cannot look into a set of classes.
        self.numbers = dict.fromkeys((int, float, bool))
        self.scalars = dict.fromkeys((*self.numbers, str, type(None)))
        self.sequences = dict.fromkeys((str, list, bytes))
        self.plain = dict.fromkeys((*self.scalars, *self.sequences, tuple, dict, set, range))
        # The compiler of torch 2.4 reads a slot only if its name is in the dict too.
        vars(self).update(numbers=self.numbers, plain=self.plain, scalars=self.scalars, sequences=self.sequences)
        self.type = type  # only stored code reads it
        for sign, name in FUNCTION_NAMES.items():
            setattr(self, name, local.syntax.operation(sign))

    def __call__(self) -> None:
        """`torch.compile` crashes on a builtin that is neither a constant nor callable."""

    def install(self) -> None:
        self._local.install()
        self._process.install()
        patch = functools.partial(by_value.patch_pickler, as_written=self.compiler.as_written)
        for pickler in by_value.PICKLERS:
            when_imported(pickler, patch)

    def builtin(self, function: Any) -> Any:
        """What the project gets for a call of `getattr` or `setattr`."""
        return self.getattr if function is getattr else _setattr if function is setattr else function

    def swap_by_own_name(self, value: Any) -> Any:
        """For a function or class that was taken out of a namespace's dictionary."""
        name = getattr(value, "__name__", None) if issubclass(type(value), _NAMED) else None
        return self.swap(name, value) if name in self._local.names.names else value

    def after_star_import(self, module: str) -> None:
        self._process.missing.add_to_star_import(module, sys._getframe(1).f_globals)

    def compile_text(self, text: Any, mode: str, called: Any = None) -> Any:
        """The first argument of `eval` or `exec`, with the rewrites, unless another function has taken that name."""
        if type(text) is not str or (called is not None and called is not getattr(builtins, mode)):
            return text
        try:
            tree = ast.parse(text.lstrip(" \t") if mode == "eval" else text, "<string>", mode)
        except (SyntaxError, ValueError):
            return text  # for the builtin to refuse
        return self.compiler.compile_tree(tree, "<string>")

    def as_written(self, function: Any) -> Any:
        if type(function) is not FunctionType:
            return function
        code = self.compiler.as_written(function.__code__)
        return function if code is function.__code__ else jit.with_code(function, code)


def _setattr(holder: Any, name: str, value: Any) -> None:
    setattr(holder, name, wrapped.restored(value, holder, name))


_NAMED = (type, FunctionType, type(len))
