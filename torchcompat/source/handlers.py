"""The errors that each line of a file expects, as its handlers show."""

import ast
from typing import Any, Dict, Iterator, List, Set

from torchcompat.source.scopes import literal

ANYTHING = "BaseException"
# A call can fail for many reasons, so only a handler that names one of these is taken to be about a break.
OF_CALLS = {"AttributeError", "IndexError", "KeyError", "OverflowError", "RuntimeError", "TypeError", "ValueError"}
RETRIED = "(retried)"  # a handler loads the file again, with one of the arguments below

_TRUSTING = ("weights_only", "allow_pickle", "Loader", "pickle_module")
_BROAD = {"Exception": ANYTHING, ANYTHING: ANYTHING, "RuntimeError": "RuntimeError"}
_EXPECTING = ("suppress", "raises", "assertRaises", "assertRaisesRegex")
_PROBES = (("hasattr", 2), ("getattr", 3))
_LATER = (ast.FunctionDef, ast.AsyncFunctionDef)


def expected_by_line(tree: ast.AST) -> Dict[int, Set[str]]:
    """The names of exception classes, and ".name" where `hasattr` or `getattr` asks whether a name exists."""
    expected: Dict[int, Set[str]] = {}
    for node in ast.walk(tree):
        names = set(_expected_by(node))
        for line in _lines(getattr(node, "body", [node])) if names else ():
            expected.setdefault(line, set()).update(names)
    return expected


def _expected_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Try):
        # A broad handler around much code is there for any mishap, and one that raises has not dealt with the error.
        is_narrow = len(node.body) == 1 and not hasattr(node.body[0], "body")
        for handler in node.handlers:
            if any(isinstance(part, ast.keyword) and part.arg in _TRUSTING for part in ast.walk(handler)):
                yield RETRIED
            if not any(isinstance(part, ast.Raise) for part in ast.walk(handler)):
                names = _class_names(handler.type) if handler.type else [ANYTHING]
                yield from (_BROAD.get(name, name) for name in names if is_narrow or name not in _BROAD)
    elif isinstance(node, ast.With):
        for item in node.items:
            call = item.context_expr
            if isinstance(call, ast.Call) and _class_names(call.func)[0] in _EXPECTING:
                yield from (name for argument in call.args for name in _class_names(argument))
    elif isinstance(node, ast.Call) and (getattr(node.func, "id", ""), len(node.args)) in _PROBES:
        yield f".{literal(node.args[1])}"


def _class_names(node: Any) -> List[str]:
    return [getattr(part, "attr", getattr(part, "id", "")) for part in getattr(node, "elts", None) or [node]]


def _lines(body: List[ast.AST]) -> Iterator[int]:
    for node in body:
        if not isinstance(node, _LATER):
            if hasattr(node, "lineno"):
                yield node.lineno
            yield from _lines(list(ast.iter_child_nodes(node)))
