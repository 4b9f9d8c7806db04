"""Compiling the project's files with the rewrites. The result enters no `.pyc`."""

import ast
import linecache
import os
import sys
from importlib.util import source_hash
from types import CodeType
from typing import AbstractSet, Any, Callable, Dict, Optional, Sequence, Set

from torchcompat import _gc
from torchcompat.cache import Cache, sources_in
from torchcompat.folders import OWN_PACKAGE, is_installed
from torchcompat.runtime import HELPERS, PYTHON2_GLOBAL
from torchcompat.runtime.rewriting import SET_ORDER, Targets, jit
from torchcompat.source.parsing import ASYNC_KEYWORD, TOOK_ASYNC, parse

# A sum of a thousand terms is a thousand nodes deep, and Python compiles it.
_RECURSION_LIMIT = 20_000
_OWN_FOLDERS = ("runtime", "runtime/rewriting", "source")  # of all that decides how a file is compiled


class Compiler:
    def __init__(
        self, targets: Targets, note_async: Callable[[str, int], None], python2: AbstractSet[str] = frozenset()
    ) -> None:
        """`note_async` is called with each file and line that has `async` as a name."""
        self.python2 = python2  # the shims of that kind that are on
        self._targets = targets
        self._on_async = note_async
        self._sources: Dict[str, bytes] = {}  # as they were compiled, for a file may be edited during a run
        self._with_async: Set[str] = set()
        self.compiled: Set[str] = set()
        self._cache = Cache(_tag_of(targets, python2))

    def compile_file(self, path: str) -> CodeType:
        with open(path, "rb") as file:
            return self.compile_source(file.read(), path)

    def compile_source(self, source: bytes, path: str) -> CodeType:
        self._sources[path] = source
        self.compiled.add(path)
        code: Optional[CodeType] = self._cache.load(path, source)
        if code is None:
            with _gc.paused():
                code = self.compile_tree(self.parse(source, path), path)
            if path not in self._with_async:  # which each run is to report
                self._cache.store(path, source, code)
        return code

    def parse(self, source: bytes, path: str, as_written: bool = False, earlier: Sequence[ast.stmt] = ()) -> ast.Module:
        """`earlier` are the imports of a notebook's earlier cells."""
        if self.python2 and not is_installed(path):
            from torchcompat.runtime.rewriting import python2

            ids = self.python2 & {"python2-syntax"} if as_written else self.python2
            tree = python2.parse(source, path, ids, earlier)
        else:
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
        if not any({HELPERS, PYTHON2_GLOBAL}.intersection(each.co_names) for each in (code, *jit.nested(code))):
            return code
        path = code.co_filename
        source = self._sources.get(path) or "".join(linecache.getlines(path)).encode()  # a notebook's cell
        try:
            written = compile(self.parse(source, path, as_written=True), path, "exec", dont_inherit=True)
        except SyntaxError:
            return code
        return jit.counterpart(code, written, lambda: self.compile_source(source, path))

    def rewrite(self, tree: ast.AST) -> ast.AST:
        from torchcompat.runtime.rewriting.rewrite import Rewriter  # not needed while the cache has every file

        tree = Rewriter(tree, self._targets).visit(tree)
        if SET_ORDER in self._targets.forms:
            from torchcompat.runtime.rewriting.sets import Sorter

            tree = Sorter(tree).visit(tree)
        return tree  # type: ignore[no-any-return]

    def _restore_async(self, tree: ast.AST, path: str) -> None:
        """Give torch's argument its new name, and any other `async` its old one: only the parser refuses that."""
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in TOOK_ASYNC:
                for keyword in node.keywords:
                    if keyword.arg == ASYNC_KEYWORD:
                        keyword.arg = "non_blocking"
                        self._note_async(path, keyword.value.lineno)
            for method in node.body if isinstance(node, ast.ClassDef) else ():
                for inner in ast.walk(method) if getattr(method, "name", "") in TOOK_ASYNC else ():
                    field = "id" if isinstance(inner, ast.Name) else "arg"
                    if isinstance(inner, (ast.Name, ast.arg)) and getattr(inner, field) == ASYNC_KEYWORD:
                        setattr(inner, field, "non_blocking")  # the project's own `cuda`, whose callers were renamed
                        self._note_async(path, inner.lineno)
            for field in ("id", "arg", "attr", "name", "asname"):
                if getattr(node, field, None) == ASYNC_KEYWORD:
                    setattr(node, field, "async")
                    self._note_async(path, getattr(node, "lineno", 1))

    def _note_async(self, path: str, line: int) -> None:
        self._with_async.add(path)
        self._on_async(path, line)


def _tag_of(targets: Targets, python2: AbstractSet[str]) -> str:
    """The same wherever a file is rewritten in the same way."""
    folders = _OWN_FOLDERS + ("findings", "catalog/python/two") * bool(python2)
    sources = sources_in(*(os.path.join(OWN_PACKAGE[0], folder) for folder in folders))
    return source_hash(sources + repr([sorted(names) for names in (*targets, python2)]).encode()).hex()
