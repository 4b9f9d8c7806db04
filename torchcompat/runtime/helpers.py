"""All that rewritten code calls."""

import ast
import sys
from types import FunctionType
from typing import Any, List

from torchcompat.runtime import HELPERS, jit
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.operators import Target
from torchcompat.runtime.rewrite import Targets
from torchcompat.runtime.swapping import unwrapped
from torchcompat.runtime.wiring import LocalShims, ProcessShims
from torchcompat.source.forms import FUNCTION_NAMES
from torchcompat.source.project import Project


class Helpers:
    """Making one changes nothing in the process; `install` does that."""

    def __init__(self, shims: List[str], project: Project, journal: Journal) -> None:
        self._process = ProcessShims(shims, project)
        self._local = local = LocalShims(shims, self._process.missing.served)
        self.compiler = Compiler(Targets(local.names.names, local.methods.names, local.syntax.forms), project, journal)
        self.swap = local.names.swap
        self.unwrapped = unwrapped
        self.receiver = local.methods.receiver
        self.getattr = local.getattr
        self.operand = local.syntax.operand
        self.Target = Target
        self.type = type  # the project may have a `type` of its own
        self.numbers = (int, float)
        for sign, name in FUNCTION_NAMES.items():
            setattr(self, name, local.syntax.operation(sign))

    def __call__(self) -> None:
        """`torch.compile` crashes on a builtin that is neither a constant nor callable."""

    def install(self) -> None:
        self._local.install()
        self._process.install()
        self.compiler.install()

    def swap_by_own_name(self, value: Any) -> Any:
        """For a function or class that was taken out of a namespace's dictionary."""
        name = getattr(value, "__name__", None) if issubclass(type(value), _NAMED) else None
        return self.swap(name, value) if name in self._local.names.names else value

    def after_star_import(self, module: str) -> None:
        self._process.missing.add_to_star_import(module, sys._getframe(1).f_globals)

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
        return jit.as_written(function, self.compiler.compile_file(function.__code__.co_filename, rewrite=False))


_NAMED = (type, FunctionType, type(len))
