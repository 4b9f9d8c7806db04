"""Compiling the project's files with the rewrites. The result is never cached, so it enters no `.pyc`."""

import ast
import builtins
import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Optional, Set

from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.rewrite import Rewriter, Targets
from torchcompat.source.parsing import ASYNC_KEYWORD, TOOK_ASYNC, parse
from torchcompat.source.project import Project

_compile = compile
# A sum of a thousand terms is a thousand nodes deep, and Python compiles it.
_RECURSION_LIMIT = 20_000


class Compiler:
    def __init__(self, targets: Targets, project: Project, journal: Journal) -> None:
        self._targets = targets
        self._project = project
        self._journal = journal
        self.compiled: Set[str] = set()

    def install(self) -> None:
        # On the loader and not in a finder, which `spec_from_file_location` and `imp.load_source` go around.
        plain_get_code = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> Optional[CodeType]:
            path = loader.get_filename(name)
            if self._project.contains(path):
                return self.compile_source(loader.get_data(path), path)
            return plain_get_code(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        when_imported("runpy", self._reach_run_path)
        for debugger_or_profiler in ("bdb", "profile"):
            when_imported(debugger_or_profiler, self._reach_tools)

    def _reach_run_path(self, runpy: ModuleType) -> None:
        """`runpy.run_path` is how a spawned worker runs the main script again."""
        plain = runpy._get_code_from_file

        def get_code_from_file(*arguments: str) -> Any:
            path = arguments[-1]
            if path.endswith(".pyc") or not self._project.contains(path):
                return plain(*arguments)
            code = self.compile_file(path)
            return (code, path) if len(arguments) == 2 else code  # Python 3.12 dropped an argument and a result

        vars(runpy)["_get_code_from_file"] = get_code_from_file

    def _reach_tools(self, _: ModuleType) -> None:
        """pdb and cProfile read the script and hand its text to `compile`."""
        if getattr(sys.modules["__main__"].__spec__, "name", None) not in ("pdb", "cProfile", "profile"):
            return

        def compile_script(source: Any, path: Any, *args: Any, **kwargs: Any) -> Any:
            is_script = args == ("exec",) and not kwargs and isinstance(source, (str, bytes))
            if is_script and isinstance(path, str) and os.path.isfile(path) and self._project.contains(path):
                return self.compile_file(path)
            return _compile(source, path, *args, **{"dont_inherit": True, **kwargs} if len(args) < 3 else kwargs)

        vars(builtins)["compile"] = compile_script

    def compile_file(self, path: str, rewrite: bool = True) -> CodeType:
        with open(path, "rb") as file:
            return self.compile_source(file.read(), path, rewrite)

    def compile_source(self, source: bytes, path: str, rewrite: bool = True) -> CodeType:
        tree = parse(source, path, allow_async="async=" in self._targets.forms)
        if b"async" in source:
            self._restore_async(tree, path)
        return self.compile_tree(tree, path, rewrite)

    def compile_tree(self, tree: Any, path: str, rewrite: bool = True) -> CodeType:
        self.compiled.add(path)
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
        try:
            tree = self.rewrite(tree) if rewrite else tree
            mode = "eval" if isinstance(tree, ast.Expression) else "exec"
            return compile(tree, path, mode, dont_inherit=True)
        finally:
            sys.setrecursionlimit(limit)

    def rewrite(self, tree: ast.AST) -> ast.AST:
        return Rewriter(tree, self._targets).visit(tree)  # type: ignore[no-any-return]

    def _restore_async(self, tree: ast.AST, path: str) -> None:
        """Give torch's argument its new name, and any other `async` its old one: only the parser refuses that."""
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in TOOK_ASYNC:
                for keyword in node.keywords:
                    if keyword.arg == ASYNC_KEYWORD:
                        keyword.arg = "non_blocking"
                        self._journal.add("async-keyword", path, keyword.value.lineno)
            for field in ("id", "arg", "attr", "name", "asname"):
                if getattr(node, field, None) == ASYNC_KEYWORD:
                    setattr(node, field, "async")
                    self._journal.add("async-keyword", path, getattr(node, "lineno", 1))
