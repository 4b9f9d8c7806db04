"""One order for sets of strings on both sides of `verify`.

Their order changes with each run, so any is as true as another, and no hash seed gives the same before and since
Python 3.11. A set is sorted where it is read, so the project keeps only real sets, whoever made them.
"""

import ast
import functools
import numbers
import sys
from pathlib import PurePath
from typing import Any, FrozenSet, Iterator, Tuple

from torchcompat.runtime.rewriting.jit import is_compiler
from torchcompat.runtime.rewriting.nodes import call
from torchcompat.runtime.rewriting.proofs import FileNames
from torchcompat.trace import probe

_FUNCTIONS = {"enumerate", "filter", "list", "map", "print", "sorted", "str", "tuple", "zip"}
_CHOOSING = {"max", "min"}  # which read a single argument, and return one of several
_METHODS = {"extend", "format", "fromkeys", "join"}
_MAY_BE_SETS = (
    ast.Name,
    ast.Attribute,
    ast.Subscript,
    ast.Call,
    ast.BinOp,
    ast.BoolOp,
    ast.IfExp,
    ast.Set,
    ast.SetComp,
)
_TEXT = (str, bytes, PurePath)


class Sorter(ast.NodeTransformer):
    """Passes what a file iterates over or prints through `in_order`."""

    def __init__(self, tree: ast.AST) -> None:
        self._names = FileNames(tree)

    def visit_FunctionDef(self, node: Any) -> Any:
        decorators = (getattr(each, "func", each) for each in node.decorator_list)
        return node if any(is_compiler(each, self._names.imported) for each in decorators) else self.generic_visit(node)

    visit_ClassDef = visit_FunctionDef

    def visit_For(self, node: Any) -> Any:
        self.generic_visit(node)
        node.iter = _ordered(node.iter)
        return node

    visit_comprehension = visit_For

    def visit_Starred(self, node: Any) -> Any:
        self.generic_visit(node)
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            node.value = _ordered(node.value)
        return node

    visit_FormattedValue = visit_Starred

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        name = getattr(node.func, "id", "")
        is_reader = name in _FUNCTIONS or (name in _CHOOSING and len(node.args) == 1)
        if (is_reader and name not in self._names.bound) or getattr(node.func, "attr", "") in _METHODS:
            node.args = list(map(_ordered, node.args))
        return node


def _ordered(node: ast.expr) -> ast.expr:
    return call("in_order", node, node) if isinstance(node, _MAY_BE_SETS) else node


def in_order(value: Any) -> Any:
    """A set of numbers has the same order in every run, and keeps it."""
    if (type(value) is not set and type(value) is not frozenset) or len(value) < 2 or not any(map(_has_text, value)):
        return value
    _note(sys._getframe(1).f_code.co_filename)
    return _Sorted(value)


class _Sorted(FrozenSet[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=_key))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}"


def _has_text(item: Any) -> bool:
    return isinstance(item, _TEXT) or (isinstance(item, tuple) and any(map(_has_text, item)))


def _key(item: Any) -> Tuple[Any, ...]:
    if isinstance(item, tuple):
        return (3, *map(_key, item))
    return (2, str(item)) if isinstance(item, _TEXT) else (1, item) if isinstance(item, numbers.Real) else (0,)


@functools.lru_cache(maxsize=None)
def _note(file: str) -> None:
    asked = probe.inherited()
    if asked:
        asked.note(probe.Note.SORTED, file)
