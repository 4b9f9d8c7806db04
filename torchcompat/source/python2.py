"""Telling Python 2's source from Python 3's."""

import ast
import re
from pathlib import Path
from typing import List, Optional, Set

GONE_BUILTINS = """
    StandardError apply basestring buffer cmp execfile file intern long raw_input reduce reload unichr unicode xrange
""".split()  # noqa: SIM905
GONE_METHODS = ("has_key", "iteritems", "iterkeys", "itervalues", "viewitems", "viewkeys", "viewvalues", "xreadlines")
COMMON_NAMES = ("commands", "sets", "thread")  # of Python 2's modules, but a project may have its own

_NEW_NODES = """
    AnnAssign AsyncFunctionDef Await JoinedStr Match NamedExpr Nonlocal TryStar TypeAlias YieldFrom
""".split()  # noqa: SIM905
# Those that no package brought to Python 2.
_NEW_MODULES = ("_pickle", "asyncio", "dataclasses", "urllib.error", "urllib.parse", "urllib.request")
_NEW_ARGUMENTS = {"open": ("encoding", "newline", "errors"), "makedirs": ("exist_ok",), "print": ("flush",)}


def is_converted(data: bytes) -> bool:
    """Whether `fix` has made this file one for Python 3."""
    return b"python2-syntax" in data and bool(re.search(rb"= Old\([^)]*python2-syntax", data))


def futures(tree: ast.Module) -> Set[str]:
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__")
    return {alias.name for node in imports for alias in node.names}


def imports_of_siblings(tree: ast.Module, path: Path) -> List[int]:
    """The lines that import, by its bare name, a module of the file's own package."""
    if "absolute_import" in futures(tree) or not (path.parent / "__init__.py").is_file():
        return []
    lines = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)) and not getattr(node, "level", 0):
            for alias in node.names:
                module = path.parent / str(getattr(node, "module", alias.name)).partition(".")[0]
                lines += [node.lineno] * (module.with_suffix(".py").is_file() or (module / "__init__.py").is_file())
    return lines


def line_of_python3(tree: ast.Module, has_print_statement: bool = True) -> Optional[int]:
    """A line that Python 2 could not have run, if there is one."""
    for statement in tree.body:  # no `try` or `if` guards these
        names = [alias.name for alias in statement.names] if isinstance(statement, ast.Import) else []
        if any(name in _NEW_MODULES for name in (*names, getattr(statement, "module", ""))):
            return statement.lineno
    nodes = list(ast.walk(tree))
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    if any(getattr(statement, "module", "") == "builtins" for statement in tree.body):  # the package `future`
        imported.update(("open", "super"))
    prints_are_calls = not has_print_statement or "print_function" in imported
    for node in nodes:
        if _has_new_syntax(node) or (isinstance(node, ast.Call) and _is_new_call(node, imported, prints_are_calls)):
            return int(getattr(node, "lineno", 1))
    return None


def _has_new_syntax(node: ast.AST) -> bool:
    if isinstance(node, (ast.FunctionDef, ast.Lambda)):
        return bool(node.args.kwonlyargs or getattr(node, "returns", None))
    if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
        return any(isinstance(item, ast.Starred) for item in node.elts)
    return bool(
        type(node).__name__ in _NEW_NODES
        or isinstance(getattr(node, "op", None), ast.MatMult)
        or (isinstance(node, ast.arg) and node.annotation)
        or (isinstance(node, ast.ClassDef) and node.keywords)
        or (isinstance(node, ast.Raise) and node.cause)
        or (isinstance(node, ast.Dict) and None in node.keys)
    )


def _is_new_call(call: ast.Call, imported: Set[str], prints_are_calls: bool) -> bool:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
    keywords = {keyword.arg for keyword in call.keywords}
    is_builtin = isinstance(call.func, ast.Name) and name not in imported
    if any(isinstance(argument, ast.Starred) for argument in call.args[:-1]):
        return True
    if name == "print" and is_builtin and not prints_are_calls:
        return bool(keywords) or any(isinstance(argument, ast.Starred) for argument in call.args)
    if name == "super" and is_builtin:
        return not call.args
    return (is_builtin or name == "makedirs") and not keywords.isdisjoint(_NEW_ARGUMENTS.get(name, ()))
