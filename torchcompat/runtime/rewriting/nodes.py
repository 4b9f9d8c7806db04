"""Making syntax. Each new node takes the position of the one that it stands for."""

import ast
import functools
from typing import Any, Sequence, TypeVar, Union

from torchcompat.runtime import HELPERS

Node = TypeVar("Node", bound=Union[ast.expr, ast.stmt])

LOAD = ast.Load()


def at(place: Any, node: Node) -> Node:
    """`ast.copy_location`, in a third of the time."""
    node.lineno, node.col_offset = place.lineno, place.col_offset
    node.end_lineno, node.end_col_offset = getattr(place, "end_lineno", None), getattr(place, "end_col_offset", None)
    return node


def load(name: str, place: ast.AST) -> ast.Name:
    return at(place, ast.Name(name, LOAD))


def assign(name: str, value: ast.expr, place: ast.AST) -> ast.Assign:
    return at(place, ast.Assign([at(place, ast.Name(name, ast.Store()))], value))


def assign_inline(name: str, value: ast.expr, place: ast.AST) -> ast.expr:
    return at(place, ast.NamedExpr(at(place, ast.Name(name, ast.Store())), value))


def delete(names: Sequence[str], place: ast.AST) -> ast.Delete:
    return at(place, ast.Delete([at(place, ast.Name(name, ast.Del())) for name in names]))


def constant(value: Any, place: ast.AST) -> ast.expr:
    return at(place, ast.Constant(value))


def all_of(tests: Sequence[ast.expr], place: ast.AST) -> ast.expr:
    return tests[0] if len(tests) == 1 else at(place, ast.BoolOp(ast.And(), list(tests)))


def any_of(tests: Sequence[ast.expr], place: ast.AST) -> ast.expr:
    return tests[0] if len(tests) == 1 else at(place, ast.BoolOp(ast.Or(), list(tests)))


@functools.lru_cache(maxsize=1)
def _helpers_on(line: int) -> ast.Name:
    """One node serves a whole line, which saves a tenth of a dense file's memory."""
    return ast.Name(HELPERS, LOAD, lineno=line, col_offset=0, end_lineno=line, end_col_offset=0)


def helper(name: str, place: Any) -> ast.Attribute:
    """An attribute of `helpers.Helpers`."""
    attribute = at(place, ast.Attribute(_helpers_on(place.lineno), name, LOAD))
    # Python gives a method call the line on which its attribute ends; this keeps that the first line.
    attribute.end_lineno = attribute.lineno
    attribute.end_col_offset = attribute.col_offset + len(name)
    return attribute


def call(name: str, place: ast.AST, *arguments: Any) -> ast.Call:
    nodes = [value if isinstance(value, ast.expr) else constant(value, place) for value in arguments]
    return at(place, ast.Call(helper(name, place), nodes, []))
