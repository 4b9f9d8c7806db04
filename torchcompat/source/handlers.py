"""Whether code is guarded: the errors that each line expects, and what allows for a name that may be missing."""

import ast
import enum
import re
from typing import Any, Dict, Iterator, List, Set

from torchcompat.source.scopes import FUNCTIONS, Scopes, literal

ANYTHING = "BaseException"
# A call can fail for many reasons, so only a handler that names one of these is taken to be about a break.
OF_CALLS = {"AttributeError", "IndexError", "KeyError", "OverflowError", "RuntimeError", "TypeError", "ValueError"}
RETRIED = "(retried)"  # a handler loads the file again, with one of the arguments below

_TRUSTING = ("weights_only", "allow_pickle", "Loader", "pickle_module")
_BROAD = (ANYTHING, "RuntimeError")
_EXPECTING = ("suppress", "raises", "assertRaises", "assertRaisesRegex")
_PROBES = (("hasattr", 2), ("getattr", 3))
_OF_MISSING_NAMES = {"AttributeError", "ImportError", "ModuleNotFoundError"}


class Guard(enum.Enum):
    VERSION_TEST = enum.auto()  # in either branch
    PLATFORM_TEST = enum.auto()
    TYPE_CHECKING = enum.auto()  # it never runs
    CAUGHT = enum.auto()  # by a handler that names the error of a missing name, and goes on
    CATCH_ALL = enum.auto()  # by one that takes any error
    FALLBACK = enum.auto()  # it is itself in a handler


def guards(node: ast.AST, scopes: Scopes) -> Set[Guard]:
    """What, within its function, allows for the name at `node` to be missing."""
    found = set()
    around = [node, *scopes.ancestors(node)]
    for inner, outer in zip(around, around[1:]):
        if isinstance(outer, FUNCTIONS):
            break
        if isinstance(outer, (ast.If, ast.IfExp, ast.BoolOp)):
            test = outer.values[0] if isinstance(outer, ast.BoolOp) else outer.test
            text = "" if inner is test else ast.dump(test)
            if re.search(r"(?i)__version__|version_info|torch_version|hasattr|py[23]", text):
                found.add(Guard.VERSION_TEST)
            if "'platform'" in text:
                found.add(Guard.PLATFORM_TEST)
            if "TYPE_CHECKING" in text and isinstance(outer, ast.If) and inner in outer.body:
                found.add(Guard.TYPE_CHECKING)
        elif isinstance(inner, ast.ExceptHandler):
            found.add(Guard.FALLBACK)
        elif isinstance(outer, (ast.Try, ast.With)) and inner in outer.body:
            caught = set(caught_by(outer))
            found.update([Guard.CAUGHT] if caught & _OF_MISSING_NAMES else [Guard.CATCH_ALL] * (ANYTHING in caught))
    return found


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
        parts = (part for handler in node.handlers for part in ast.walk(handler))
        if any(isinstance(part, ast.keyword) and part.arg in _TRUSTING for part in parts):
            yield RETRIED
        # A broad handler around much code is there for any mishap.
        is_narrow = len(node.body) == 1 and not hasattr(node.body[0], "body")
        yield from (name for name in caught_by(node) if is_narrow or name not in _BROAD)
    elif isinstance(node, ast.With):
        yield from caught_by(node)
    elif isinstance(node, ast.Call) and (getattr(node.func, "id", ""), len(node.args)) in _PROBES:
        yield f".{literal(node.args[1])}"


def caught_by(node: ast.AST) -> Iterator[str]:
    """A handler that raises or exits has not dealt with the error."""
    for handler in getattr(node, "handlers", ()):
        exits = any(
            _class_names(getattr(getattr(line, "value", None), "func", None)) == ["exit"] for line in handler.body
        )
        if not (exits or any(isinstance(part, ast.Raise) for part in ast.walk(handler))):
            yield from _class_names(handler.type) if handler.type else [ANYTHING]
    for call in (item.context_expr for item in getattr(node, "items", ())):
        if isinstance(call, ast.Call) and _class_names(call.func)[0] in _EXPECTING:
            yield from (name for argument in call.args for name in _class_names(argument))


def _class_names(node: Any) -> List[str]:
    names = (getattr(part, "attr", getattr(part, "id", "")) for part in getattr(node, "elts", None) or [node])
    return [ANYTHING if name == "Exception" else name for name in names]


def _lines(body: List[ast.AST]) -> Iterator[int]:
    for node in body:
        if not isinstance(node, FUNCTIONS):
            if hasattr(node, "lineno"):
                yield node.lineno
            yield from _lines(list(ast.iter_child_nodes(node)))
