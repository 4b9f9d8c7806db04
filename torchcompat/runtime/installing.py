"""`torchcompat.install`: turning the shims on in a process that is already running."""

import ast
import sys
from pathlib import Path
from types import FrameType
from typing import Any, Optional

from torchcompat.runtime import activation
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.importing import modules_from
from torchcompat.runtime.planning import Options, make_plan
from torchcompat.source.project import Project

_first_options: Optional[Options] = None


def install(options: Options, caller: FrameType) -> None:
    global _first_options
    if activation.active:  # by an earlier call, by `run`, or by the parent of this worker
        if _first_options not in (None, options):
            print("torchcompat: already installed; the options of the first call stay in force", file=sys.stderr)
        return
    file = Path(caller.f_code.co_filename)
    shell = _notebook_shell()
    is_file = file.is_file() and not (shell and caller.f_globals is shell.user_global_ns)
    plan = make_plan(file if is_file else Path.cwd(), options)
    _first_options = options
    imported = modules_from(Project(plan.roots).contains)
    missed = sorted(name for name, module in imported.items() if vars(module) is not caller.f_globals)
    plan.export()
    compiler = activation.activate(plan)
    if shell:
        shell.ast_transformers.append(_CellRewriter(compiler))

    if not plan.quiet:
        place = f"the calling file ({file.name})" if is_file else "the calling cell or prompt"
        print(f"torchcompat: too late for the operators, methods and changed names of {place}", file=sys.stderr)
        if missed:
            print(f"torchcompat: too late for modules already imported: {', '.join(missed)}", file=sys.stderr)


def _notebook_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


class _CellRewriter:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler

    def visit(self, cell: ast.AST) -> ast.AST:
        return self._compiler.rewrite(cell)
