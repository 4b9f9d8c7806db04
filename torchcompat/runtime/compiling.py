"""Compiling the project's files with the rewrites. The result is never cached, so it enters no `.pyc`."""

import ast
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any, Optional, Set

from torchcompat.runtime.journal import Journal
from torchcompat.runtime.rewrite import Rewriter, Targets
from torchcompat.source.parsing import ASYNC_KEYWORD, TOOK_ASYNC, parse
from torchcompat.source.project import Project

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

    def compile_file(self, path: str, rewrite: bool = True) -> CodeType:
        with open(path, "rb") as file:
            return self.compile_source(file.read(), path, rewrite)

    def compile_source(self, source: bytes, path: str, rewrite: bool = True) -> CodeType:
        return self.compile_tree(self.parse(source, path), path, rewrite)

    def parse(self, source: bytes, path: str) -> ast.Module:
        tree = parse(source, path, allow_async="async=" in self._targets.forms)
        if b"async" in source:
            self._restore_async(tree, path)
        return tree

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
