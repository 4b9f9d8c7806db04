"""Where the records of Python 2 apply."""

import ast
from typing import AbstractSet

from torchcompat.catalog.rules import Translated
from torchcompat.source.python2 import is_converted, line_of_python3
from torchcompat.source.reading import Source
from torchcompat.source.scopes import FUNCTIONS
from torchcompat.source.site import Site


def not_for(source: Source, ids: AbstractSet[str]) -> AbstractSet[str]:
    """Those of these records that a file is exempt from. One that needs Python 3 may still have some old names."""
    if not ids or source.is_translated:
        return frozenset()
    if is_converted(source.data):
        return ids
    others = ids - {"python2-names"}
    return others if others and line_of_python3(source.scopes.tree) else frozenset()


def is_certain(rule: Translated, site: Site) -> bool:
    """Whether a name is sure to be the rule's. That is enough for `check` if it is likely, but not for `run`."""
    node = site.node
    if not (site.name and isinstance(node, ast.Name)):
        return not rule.is_builtin
    binding = site.scopes.binding(node)
    if not rule.is_builtin:
        return not site.names.assigned(binding)
    functions = (outer for outer in site.scopes.ancestors(node) if isinstance(outer, FUNCTIONS))
    is_bound_later = any(_binds(inner, node.id) for function in functions for inner in ast.walk(function))
    return binding is None and node.id == rule.helper and not is_bound_later


def _binds(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.Name):
        return node.id == name and not isinstance(node.ctx, ast.Load)
    return isinstance(node, (ast.ExceptHandler, ast.FunctionDef)) and node.name == name
