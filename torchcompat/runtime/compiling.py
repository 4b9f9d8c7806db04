"""Compiling the project's files with the rewrites. The result enters no `.pyc`."""

import ast
import linecache
import sys
from importlib.util import source_hash
from types import CodeType
from typing import Any, Callable, Dict, Set

from torchcompat.runtime import HELPERS
from torchcompat.runtime.code_cache import CodeCache
from torchcompat.runtime.rewriting import jit, nodes, proofs, rewrite, shortcut, temporaries
from torchcompat.runtime.rewriting.rewrite import Rewriter, Targets
from torchcompat.source import forms
from torchcompat.source.parsing import ASYNC_KEYWORD, TOOK_ASYNC, parse

# A sum of a thousand terms is a thousand nodes deep, and Python compiles it.
_RECURSION_LIMIT = 20_000


class Compiler:
    def __init__(self, targets: Targets, note_async: Callable[[str, int], None]) -> None:
        """`note_async` is called with each file and line that has `async` as a name."""
        self._targets = targets
        self._on_async = note_async
        self._sources: Dict[str, bytes] = {}  # as they were compiled, for a file may be edited during a run
        self._with_async: Set[str] = set()
        self.compiled: Set[str] = set()
        self._cache = CodeCache(_tag_of(targets))

    def compile_file(self, path: str) -> CodeType:
        with open(path, "rb") as file:
            return self.compile_source(file.read(), path)

    def compile_source(self, source: bytes, path: str) -> CodeType:
        self._sources[path] = source
        self.compiled.add(path)
        code = self._cache.load(path, source)
        if code is None:
            code = self.compile_tree(self.parse(source, path), path)
            if path not in self._with_async:  # which each run is to report
                self._cache.store(path, source, code)
        return code

    def parse(self, source: bytes, path: str) -> ast.Module:
        tree = parse(source, path, allow_async="async=" in self._targets.forms)
        if b"async" in source:
            self._restore_async(tree, path)
        return tree

    def compile_tree(self, tree: Any, path: str) -> CodeType:
        self.compiled.add(path)
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
        try:
            mode = "eval" if isinstance(tree, ast.Expression) else "exec"
            rewritten: Any = self.rewrite(tree)
            return compile(rewritten, path, mode, dont_inherit=True)
        finally:
            sys.setrecursionlimit(limit)

    def as_written(self, code: CodeType) -> CodeType:
        """What plain Python makes of the same function. `code` itself if it is not rewritten, or has no source."""
        if not any(HELPERS in each.co_names for each in (code, *jit.nested(code))):
            return code
        path = code.co_filename
        source = self._sources.get(path) or "".join(linecache.getlines(path)).encode()  # a notebook's cell
        try:
            written = compile(self.parse(source, path), path, "exec", dont_inherit=True)
        except SyntaxError:
            return code
        return jit.counterpart(code, written, lambda: self.compile_source(source, path))

    def rewrite(self, tree: ast.AST) -> ast.AST:
        return Rewriter(tree, self._targets).visit(tree)  # type: ignore[no-any-return]

    def _restore_async(self, tree: ast.AST, path: str) -> None:
        """Give torch's argument its new name, and any other `async` its old one: only the parser refuses that."""
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in TOOK_ASYNC:
                for keyword in node.keywords:
                    if keyword.arg == ASYNC_KEYWORD:
                        keyword.arg = "non_blocking"
                        self._note_async(path, keyword.value.lineno)
            for field in ("id", "arg", "attr", "name", "asname"):
                if getattr(node, field, None) == ASYNC_KEYWORD:
                    setattr(node, field, "async")
                    self._note_async(path, getattr(node, "lineno", 1))

    def _note_async(self, path: str, line: int) -> None:
        self._with_async.add(path)
        self._on_async(path, line)


def _tag_of(targets: Targets) -> str:
    """The same wherever a file is rewritten in the same way."""
    rewriter: Any = (forms, jit, nodes, proofs, rewrite, shortcut, temporaries)
    sources = [module.__loader__.get_data(module.__file__) for module in rewriter]
    return source_hash(b"".join(sources) + repr([sorted(names) for names in targets]).encode()).hex()
