"""The shims in IPython's cells, whenever and however this process comes to have a shell."""

import ast
import builtins
import functools
import re
import sys
from types import ModuleType
from typing import Any, Callable, List, Tuple

from torchcompat.runtime import stopping
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.crash import own_traceback
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.journal import UNREACHED, Journal
from torchcompat.runtime.launching import pth_file
from torchcompat.source import ipython

PLACE = "torchcompat"  # in the metadata of a request to the kernel: the notebook, and the cell's number

_RUNS_TEXT = r"(?m)^\s*(%%?(?:prun|debug)\b)\s*\S"  # magics that bypass IPython's compiler
_BUILTINS = frozenset(vars(builtins))


class Cells:
    def __init__(
        self, compiler: Compiler, journal: Journal, summarise: Callable[[], str], explain: Callable[[Any], None]
    ) -> None:
        self._compiler = compiler
        self._journal = journal
        self._summarise = summarise
        self._explain = explain
        self._imports: List[ast.stmt] = []
        self._running = "In[0]", 0, ""  # the file and number of the running cell, and its text

    def install(self) -> None:
        when_imported("IPython.core.interactiveshell", self._on_import)

    def _on_import(self, module: ModuleType) -> None:
        self._watch_compiling(sys.modules["IPython.core.compilerop"].CachingCompiler)
        plain_init_magics = module.InteractiveShell.init_magics

        @functools.wraps(plain_init_magics)
        def init_magics(shell: Any) -> None:
            plain_init_magics(shell)
            self._attach(shell)

        module.InteractiveShell.init_magics = init_magics
        if ipython.running_shell():
            self._attach(ipython.running_shell())

    def _attach(self, shell: Any) -> None:
        def torchcompat(line: str) -> None:
            """Show the shims that have taken effect so far."""
            print(self._summarise())

        def explain_error(result: Any) -> None:
            error = result and (result.error_before_exec or result.error_in_exec)
            if error is not None:
                self._explain(error)

        def showtraceback(exc_tuple: Any = None, *args: Any, **kwargs: Any) -> Any:
            kind, error, _ = exc_tuple or sys.exc_info()
            return plain_showtraceback(None if error is None else (kind, error, own_traceback(error)), *args, **kwargs)

        plain_showtraceback, shell.showtraceback = shell.showtraceback, showtraceback
        self._shell = shell
        if hasattr(shell, "kernel"):
            stopping.become_leader()
        shell.ast_transformers.append(self)
        shell.register_magic_function(torchcompat)
        shell.events.register("post_run_cell", explain_error)

    def _watch_compiling(self, compiler_class: Any) -> None:
        plain_cache, plain_ast_parse = compiler_class.cache, compiler_class.ast_parse

        def cache(compiler: Any, code: str, number: int = 0, raw_code: Any = None) -> Any:
            name = plain_cache(compiler, code, number, raw_code)
            self._begin_cell(name, number, raw_code or code)
            pth_file.install_for(code)
            return name

        def ast_parse(compiler: Any, source: str, filename: str = "<unknown>", symbol: str = "exec") -> Any:
            if filename not in ipython.seen_cells:  # `%time` and `%timeit` parse their part of the cell
                self._journal.cells.update(dict.fromkeys(ipython.TIMED, self._place_of(source)))
                filename = ipython.TIMED[0]
            if self._compiler.python2:
                return self._compiler.parse(source.encode(), filename, earlier=self._imports)
            try:
                return plain_ast_parse(compiler, source, filename, symbol)
            except SyntaxError:
                if "async" not in source:
                    raise
            return self._compiler.parse(source.encode(), filename)

        compiler_class.cache, compiler_class.ast_parse = cache, ast_parse

    def _begin_cell(self, name: str, count: int, text: str) -> None:
        request = getattr(ipython.running_shell(), "parent_header", None) or {}
        place = request.get("metadata", {}).get(PLACE)
        if place:  # nbclient answers no prompts, so `input` reads the standard input that the kernel inherited
            self._shell.kernel._restore_input()
        self._running = (place[0], place[1], request["content"]["code"]) if place else (f"In[{count}]", 0, text)
        ipython.seen_cells.add(name)
        self._journal.cells[name] = self._place_of(text)
        for magic in re.findall(_RUNS_TEXT, text):
            self._journal.add(UNREACHED, f"the code after {magic}", 0)

    def _place_of(self, part: str) -> Tuple[str, int, int]:
        """IPython numbers the lines of what it compiles, which lacks a cell's magic and its first blank lines."""
        file, cell, text = self._running
        first = part.strip().partition("\n")[0].strip()
        return file, cell, next((above for above, line in enumerate(text.splitlines()) if first in line), 0)

    def visit(self, cell: ast.Module) -> ast.AST:
        """IPython calls this with each cell's tree."""
        earlier = self._earlier_cells()
        self._imports += [node for node in cell.body if isinstance(node, (ast.Import, ast.ImportFrom))]
        cell.body.insert(0, earlier)
        rewritten: Any = self._compiler.rewrite(cell)
        rewritten.body.remove(earlier)
        return rewritten  # type: ignore[no-any-return]

    def _earlier_cells(self) -> ast.stmt:
        """What the rewriter must know of them: they may have set any name, and which builtins and imports they did."""
        hidden = [f"{name} = 0" for name in _BUILTINS.intersection(self._shell.user_ns)]
        statement: Any = ast.parse("if 0: " + "; ".join(["from . import *", *hidden])).body[0]
        statement.body += self._imports
        return statement  # type: ignore[no-any-return]
