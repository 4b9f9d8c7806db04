"""Whether code that catches a failed import has another way to go on."""

import ast
from typing import Any, Iterator, List, Set

from torchcompat.source.handlers import ANYTHING, caught_by

_IMPORTS = (ast.Import, ast.ImportFrom)


def has_fallback(tree: ast.AST, line: int, is_importer: bool) -> bool:
    """For an import that fails under `line`: directly if `is_importer`, and else in what that line calls or imports."""
    for node in ast.walk(tree):
        parts = [part for each in _guarded(node) for part in ast.walk(each) if getattr(part, "lineno", 0) == line]
        is_direct = is_importer or any(isinstance(part, _IMPORTS) for part in parts)
        errors = {"ImportError", "ModuleNotFoundError", *[ANYTHING] * is_direct}
        if parts and errors.intersection(caught_by(node)) and not _only_postpones(node, tree):
            return True
    return False


def _guarded(node: ast.AST) -> List[ast.stmt]:
    return node.body if isinstance(node, (ast.Try, ast.With)) else []


def _only_postpones(guard: Any, tree: ast.AST) -> bool:
    """Whether the file catches the error only to fail later, where it uses what it could not import."""
    if getattr(guard, "orelse", ()) or not all(isinstance(each, _IMPORTS) for each in guard.body):
        return False
    names = {(alias.asname or alias.name).partition(".")[0] for each in guard.body for alias in each.names}
    handling = (each for handler in getattr(guard, "handlers", ()) for each in handler.body)
    if not all(isinstance(each, (ast.Pass, ast.Expr)) or _sets_to_none(each, names) for each in handling):
        return False
    reads = {node for node in ast.walk(tree) if _is_read(node, names)}
    return bool(reads) and reads <= set(_fatal_if_absent(tree))


def _sets_to_none(node: ast.AST, names: Set[str]) -> bool:
    if not isinstance(node, ast.Assign) or getattr(node.value, "value", ...) is not None:
        return False
    return all(getattr(target, "id", "") in names for target in node.targets)


def _is_read(node: ast.AST, names: Set[str]) -> bool:
    return isinstance(node, ast.Name) and node.id in names and isinstance(node.ctx, ast.Load)


def _fatal_if_absent(tree: ast.AST) -> Iterator[ast.AST]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            yield node.value
        elif isinstance(node, ast.Call):
            yield node.func
        elif isinstance(node, ast.Assert) or (isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise)):
            yield from ast.walk(node.test)
