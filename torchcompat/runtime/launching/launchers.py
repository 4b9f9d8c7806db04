"""Reaching the files that a debugger, a profiler, a test runner or `%run` compiles for itself."""

import __future__

import ast
import builtins
import functools
import os
import sys
from importlib.util import decode_source
from types import ModuleType
from typing import Any

from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.importing import when_imported
from torchcompat.source.project import Project

_FUTURE_FLAGS = __future__.annotations.compiler_flag | __future__.barry_as_FLUFL.compiler_flag
# The import system stores what it compiles, and rewritten code must enter no `.pyc`.
_LEFT_ALONE = ("importlib", "_frozen_importlib", "zipimport", "torchcompat")


def install(project: Project, compiler: Compiler) -> None:
    _reach_compile(project, compiler)
    when_imported("_pytest.assertion.rewrite", functools.partial(_reach_pytest, project, compiler))


def _reach_compile(project: Project, compiler: Compiler) -> None:
    """Whoever hands `compile` the whole text of a project's file gets it with the rewrites."""
    plain_compile = builtins.compile

    @functools.wraps(plain_compile)
    def compile(
        source: Any, filename: Any, mode: Any, flags: Any = 0, dont_inherit: Any = False, *args: Any, **kwargs: Any
    ) -> Any:
        caller = sys._getframe().f_back
        if caller and mode == "exec" and isinstance(source, (str, bytes)) and not flags & ast.PyCF_ONLY_AST:
            path = os.fsdecode(filename)
            package = str(caller.f_globals.get("__name__")).partition(".")[0]
            if package not in _LEFT_ALONE and project.contains(path) and _is_text_of(path, source):
                return compiler.compile_file(path)
        if caller and not dont_inherit:
            flags |= caller.f_code.co_flags & _FUTURE_FLAGS
        return plain_compile(source, filename, mode, flags, True, *args, **kwargs)

    vars(builtins)["compile"] = compile


def _is_text_of(path: str, source: Any) -> bool:
    """Tools differ in how they read line ends, form feeds and a byte order mark."""
    try:
        with open(path, "rb") as file:
            stored = decode_source(file.read())
        given = source.lstrip("\ufeff") if isinstance(source, str) else decode_source(source)
    except (OSError, SyntaxError, ValueError):
        return False
    return stored.replace("\f", " ").rstrip().splitlines() == given.replace("\f", " ").rstrip().splitlines()


def _reach_pytest(project: Project, compiler: Compiler, rewrite: ModuleType) -> None:
    """Test files get pytest's rewriting first, so that its messages show the code as written, and then ours."""
    loader = rewrite.AssertionRewritingHook
    plain_exec_module = loader.exec_module

    def exec_module(hook: Any, module: Any) -> None:
        __tracebackhide__ = True
        path = module.__spec__.origin
        if not project.contains(path):
            plain_exec_module(hook, module)
            return
        # Around pytest's cache, from which plain pytest would later get our rewrites, and we its lack of them.
        with open(path, "rb") as file:
            source = file.read()
        tree = compiler.parse(source, path)
        rewrite.rewrite_asserts(tree, source, path, hook.config)
        exec(compiler.compile_tree(tree, path), vars(module))

    loader.exec_module = exec_module
