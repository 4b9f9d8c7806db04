"""Test files get pytest's rewriting first, so that its messages show the code as written, and then ours.

They bypass pytest's cache, from which plain pytest would later get our rewrites, and we its lack of them.
"""

import functools
from types import CodeType, ModuleType
from typing import Any

from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.importing import when_imported
from torchcompat.source.project import Project


def install(project: Project, compiler: Compiler) -> None:
    when_imported("_pytest.assertion.rewrite", functools.partial(_patch, project, compiler))


def _patch(project: Project, compiler: Compiler, rewrite: ModuleType) -> None:
    def compile_test(path: str, config: Any) -> CodeType:
        with open(path, "rb") as file:
            source = file.read()
        tree = compiler.parse(source, path)
        takes_source = "source" in rewrite.rewrite_asserts.__code__.co_varnames  # from pytest 5
        rewrite.rewrite_asserts(tree, *[source] * takes_source, path, config)
        return compiler.compile_tree(tree, path)

    def exec_module(hook: Any, module: Any) -> None:
        __tracebackhide__ = True
        if project.contains(module.__spec__.origin):
            exec(compile_test(module.__spec__.origin, hook.config), vars(module))
        else:
            plain(hook, module)

    def load_module(hook: Any, name: str) -> Any:
        """Before pytest 5, the finder compiles the file and leaves its code for this method."""
        code, cache = hook.modules.get(name, (None, None))
        if code and project.contains(code.co_filename):
            hook.modules[name] = compile_test(code.co_filename, hook.config), cache
        return plain(hook, name)

    loader = rewrite.AssertionRewritingHook
    patched = exec_module if hasattr(loader, "exec_module") else load_module
    plain = getattr(loader, patched.__name__)
    setattr(loader, patched.__name__, patched)
