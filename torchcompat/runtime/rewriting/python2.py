"""Giving a file its meaning of Python 2, ahead of the other rewrites. `fixing.marking` makes the same edits in text.

====================  ===================================
written               runs as
====================  ===================================
``a / b``             ``P.div(a, b)``
``x[f()] /= b``       ``P.dividing_in(x)[f()] /= b``
``zip``               ``P.zip``
``d.iteritems``       ``P.methods(d).iteritems``
``math.floor``        ``P.giving_float(math.floor)``
``class A:``          ``@P.special_methods class A:``
====================  ===================================
"""

import ast
import copy
from typing import AbstractSet, Any, Dict, Sequence

from torchcompat.catalog.rules import Translated
from torchcompat.findings.finding import has_effect
from torchcompat.findings.search import Search
from torchcompat.runtime import PYTHON2_GLOBAL
from torchcompat.runtime.rewriting.nodes import at, load
from torchcompat.runtime.shims.python2 import Python2
from torchcompat.source.python2 import futures
from torchcompat.source.reading import Unreadable, source_of
from torchcompat.source.scopes import Scopes

_HEADER = "from {module} import Python2 as {name}; {name} = {name}({ids}, globals())"
_NOTE = '; __import__("torchcompat.effects").effects.note("python2-syntax")'


def parse(data: bytes, path: str, ids: AbstractSet[str], earlier: Sequence[ast.stmt] = ()) -> ast.Module:
    may_translate, prelude = "python2-syntax" in ids, ast.parse("")
    prelude.body += earlier
    try:
        source = source_of(data, may_translate and "print_function" not in futures(prelude), may_translate)
    except Unreadable as error:
        text = b"".join(data.splitlines()[error.line - 1 : error.line]).decode(errors="replace")
        raise SyntaxError(error.cause, (path, error.line, None, text)) from None
    tree = source.scopes.tree
    if earlier:
        tree.body[:0] = earlier
        source.scopes = Scopes(tree)
    search = Search(source, ids)
    places = [found for found in search.of_python2() if found.rule.use and not found.site.compiler]
    places.sort(key=lambda found: -len(list(source.scopes.ancestors(found.site.node))))  # the innermost first
    latest: Dict[ast.AST, Any] = {}
    for found in places:
        node = found.site.node
        assert isinstance(found.rule, Translated)
        old = latest.get(node, node)
        latest[node] = _translated(old, found.rule)
        _replace(source.scopes.parents[node], old, latest[node])
    kept = search.ids - {"python2-imports"} if "absolute_import" in futures(tree) else search.ids
    del tree.body[: len(earlier)]
    if kept:
        header = _HEADER.format(module=Python2.__module__, name=PYTHON2_GLOBAL, ids=sorted(kept))
        _add_header(tree, header + _NOTE * source.is_translated, source.first_translated or 1)
    return ast.fix_missing_locations(tree)


def _translated(node: Any, rule: Translated) -> Any:
    if isinstance(node, ast.ClassDef):
        node.decorator_list.append(_helper(rule.helper, node))
    elif rule.on_receiver:
        node.value = _call(rule.helper, node, node.value)
    elif isinstance(node, ast.AugAssign):
        return _update(node)
    elif rule.target == "BinOp":
        return _call(rule.helper, node, node.left, node.right)
    elif isinstance(node, ast.expr):
        return _helper(rule.helper, node) if rule.is_builtin else _call(rule.helper, node, node)
    return node


def _helper(name: str, place: ast.AST) -> ast.expr:
    return at(place, ast.Attribute(load(PYTHON2_GLOBAL, place), name, ast.Load()))


def _call(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    return at(place, ast.Call(_helper(name, place), list(arguments), []))


def _update(node: ast.AugAssign) -> ast.stmt:
    target: Any = node.target
    if has_effect(target):
        target.value = _call("dividing_in", target, target.value)
        return node
    read = copy.deepcopy(target)
    read.ctx = ast.Load()
    return at(node, ast.Assign([target], _call("idiv", node, read, node.value)))


def _replace(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]


def _add_header(tree: ast.Module, text: str, line: int) -> None:
    """After the docstring and the `__future__` imports, which must come first."""
    header = ast.increment_lineno(ast.parse(text), line - 1).body
    imports = [index for index, node in enumerate(tree.body, 1) if getattr(node, "module", "") == "__future__"]
    position = max(imports, default=int(ast.get_docstring(tree, clean=False) is not None))
    tree.body[position:position] = header
