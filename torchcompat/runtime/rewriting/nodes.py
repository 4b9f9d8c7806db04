"""Making syntax. Each new node takes the position of the one that it stands for."""

import ast
from typing import Any, Sequence, TypeVar

from torchcompat.runtime import HELPERS

Node = TypeVar("Node", bound=ast.AST)


def at(place: ast.AST, node: Node) -> Node:
    return ast.copy_location(node, place)


def load(name: str, place: ast.AST) -> ast.Name:
    return at(place, ast.Name(name, ast.Load()))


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


def helper(name: str, place: ast.AST) -> ast.Attribute:
    """An attribute of `helpers.Helpers`."""
    attribute = at(place, ast.Attribute(load(HELPERS, place), name, ast.Load()))
    # Python gives a method call the line on which its attribute ends; this keeps that the first line.
    attribute.end_lineno = attribute.lineno
    attribute.end_col_offset = attribute.col_offset + len(name)
    return attribute


def call(name: str, place: ast.AST, *arguments: Any) -> ast.Call:
    nodes = [value if isinstance(value, ast.expr) else constant(value, place) for value in arguments]
    return at(place, ast.Call(helper(name, place), nodes, []))
