"""All that rewritten code calls."""

import ast
import sys
from types import FunctionType
from typing import Any, List

from torchcompat.catalog import rules
from torchcompat.runtime import HELPERS, compilers
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.methods import ChangedMethods
from torchcompat.runtime.missing import MissingNames
from torchcompat.runtime.names import ChangedNames, unwrapped
from torchcompat.runtime.operators import FUNCTION_NAMES, ChangedSyntax, Target
from torchcompat.runtime.rewrite import Targets
from torchcompat.runtime.shim import select
from torchcompat.source.project import Project


class Helpers:
    """Making one changes nothing in the process; `activation` does that."""

    def __init__(self, shims: List[str], project: Project, journal: Journal) -> None:
        self.missing = MissingNames(select(shims, rules.Missing, rules.MissingModule, rules.Replaced), project)
        self._names = names = ChangedNames(select(shims, rules.Replaced, rules.Wrapped), self.missing.served)
        self._methods = methods = ChangedMethods(select(shims, rules.Method))
        self.syntax = syntax = ChangedSyntax(select(shims, rules.Operator, rules.Syntax))
        self.compiler = Compiler(Targets(names.names, methods.names, syntax.forms), project, journal)
        self.swap = names.swap
        self.unwrapped = unwrapped
        self.receiver = methods.receiver
        self.subject = syntax.subject
        self.Target = Target
        self.type = type  # the project may have a `type` of its own
        self.numbers = (int, float)
        for sign, name in FUNCTION_NAMES.items():
            setattr(self, name, syntax.operation(sign))

    def __call__(self) -> None:
        """`torch.compile` crashes on a builtin that is neither a constant nor callable."""

    def getattr(self, *arguments: Any) -> Any:
        name = arguments[1] if len(arguments) > 1 else None
        if type(name) is not str:
            return getattr(*arguments)
        holder = self.receiver(name, arguments[0]) if name in self._methods.names else arguments[0]
        value = getattr(holder, *arguments[1:])
        return self.swap(name, value) if name in self._names.names else value

    def swap_by_own_name(self, value: Any) -> Any:
        """For a function or class that was taken out of a namespace's dictionary."""
        name = getattr(value, "__name__", None) if issubclass(type(value), _NAMED) else None
        return self.swap(name, value) if name in self._names.names else value

    def after_star_import(self, module: str) -> None:
        self.missing.add_to_star_import(module, sys._getframe(1).f_globals)

    def compile_text(self, text: Any, mode: str) -> Any:
        """The first argument of `eval` or `exec`, with the rewrites."""
        if type(text) is not str:
            return text
        try:
            tree = ast.parse(text.lstrip(" \t") if mode == "eval" else text, "<string>", mode)
        except (SyntaxError, ValueError):
            return text  # for the builtin to refuse
        return self.compiler.compile_tree(tree, "<string>")

    def as_written(self, function: Any) -> Any:
        if type(function) is not FunctionType or HELPERS not in function.__code__.co_names:
            return function
        return compilers.as_written(function, self.compiler.compile_file(function.__code__.co_filename, rewrite=False))


_NAMED = (type, FunctionType, type(len))
