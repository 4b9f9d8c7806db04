"""The one walk over a file: its nodes by type, their parents, and what last bound each name."""

import ast
from collections import defaultdict
from typing import Any, DefaultDict, Dict, Iterator, List, Optional, Tuple, Type, TypeVar, Union

MAX_DEPTH = 1000

Node = TypeVar("Node", bound=ast.AST)

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_OPENS_SCOPE = frozenset((*FUNCTIONS, *_COMPREHENSIONS, ast.Lambda, ast.ClassDef))
_NO_CHILDREN = frozenset(("ctx", "op", "ops", "id", "attr", "arg", "name", "asname", "type_comment"))
_LITERALS = frozenset(("Constant", "Num", "Str", "Bytes", "NameConstant"))
# Fields that Python evaluates ahead of their place in the source.
_EVALUATED_FIRST = ("generators", "iter", "value", "decorator_list")


class _Scope:
    def __init__(self, node: ast.AST, outer: Optional["_Scope"]) -> None:
        self.bound: Dict[str, ast.AST] = {}
        self.imported: Dict[str, ast.AST] = {}
        self.is_class = isinstance(node, ast.ClassDef)
        # What a class body binds is not seen from its methods.
        self.outer: Optional[_Scope] = outer.outer if outer and outer.is_class else outer


class _Branches:
    """Hides from an `else` what its `if` bound. It is met after the test, after the body and after the `else`."""

    def __init__(self) -> None:
        self._states: List[Dict[str, ast.AST]] = []

    def advance(self, scope: _Scope) -> None:
        self._states.append(scope.bound)
        if len(self._states) < 3:
            scope.bound = dict(self._states[0])
        else:
            before, body, other = self._states
            body.update((name, node) for name, node in other.items() if before.get(name) is not node)
            scope.bound = body


class _ChildFields(Dict[type, Tuple[str, ...]]):
    """For each type of node, the fields that can hold nodes, last evaluated first."""

    def __missing__(self, kind: Any) -> Tuple[str, ...]:
        fields = [] if kind.__name__ in _LITERALS else [field for field in kind._fields if field not in _NO_CHILDREN]
        fields.sort(key=lambda field: field not in _EVALUATED_FIRST)
        self[kind] = tuple(reversed(fields))
        return self[kind]


_CHILD_FIELDS = _ChildFields()


class Scopes:
    """A name means what the nearest binding above it made it, whether or not that is sure to have run."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.is_notebook = False
        self.parents: Dict[ast.AST, ast.AST] = {}
        self.by_type: DefaultDict[type, List[Any]] = defaultdict(list)
        self._bindings: Dict[ast.AST, ast.AST] = {}
        self._free: Dict[ast.AST, _Scope] = {}
        self._walk()

    def nodes(self, kind: Type[Node]) -> List[Node]:
        return self.by_type.get(kind, [])

    def binding(self, name: ast.Name) -> Optional[ast.AST]:
        """The target, parameter, definition or import alias that gave `name` its value."""
        scope = self._free.get(name)
        while scope:
            # An import outweighs the `except ImportError: np = None` below it.
            found = scope.imported.get(name.id) or scope.bound.get(name.id)
            if found:
                return found
            scope = scope.outer
        return self._bindings.get(name)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def enclosing(self, node: ast.AST, kind: Union[Type[Node], Tuple[Type[Node], ...]]) -> Optional[Node]:
        return next((outer for outer in self.ancestors(node) if isinstance(outer, kind)), None)

    def _walk(self) -> None:
        parents, by_type = self.parents, self.by_type
        stack: List[Tuple[Any, _Scope, int]] = [(self.tree, _Scope(self.tree, None), 0)]
        while stack:
            node, scope, depth = stack.pop()
            kind = type(node)
            if kind is _Branches:
                node.advance(scope)
                continue
            by_type[kind].append(node)
            if kind is ast.Name:
                if node.id in scope.bound:
                    self._bindings[node] = scope.bound[node.id]
                elif scope.outer:
                    self._free[node] = scope.outer
                if type(node.ctx) is ast.Store:
                    scope.bound[node.id] = node
                continue
            if kind is ast.Attribute and depth < MAX_DEPTH:  # the commonest after names, so worth a path of its own
                parents[node.value] = node
                stack.append((node.value, scope, depth + 1))
                continue
            if kind is ast.arg:
                scope.bound[node.arg] = node
            elif kind is ast.alias:
                name = bound_name(node)
                scope.bound[name] = scope.imported[name] = node
            elif kind in _OPENS_SCOPE:
                if hasattr(node, "name"):
                    scope.bound[node.name] = node
                scope = _Scope(node, scope)
            depth += 1
            if depth > MAX_DEPTH:
                raise RecursionError
            branches = _Branches() if kind is ast.If and node.orelse else None
            for field in _CHILD_FIELDS[kind]:
                if branches:
                    stack.append((branches, scope, depth))
                value = getattr(node, field, None)
                if type(value) is list:
                    for child in reversed(value):
                        if isinstance(child, ast.AST):
                            parents[child] = node
                            stack.append((child, scope, depth))
                elif value is not None and isinstance(value, ast.AST):
                    parents[value] = node
                    stack.append((value, scope, depth))


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def literal(node: Optional[ast.AST]) -> Any:
    """The number, string, truth value or None that `node` spells, else `...`. Python 3.7 has a class for each."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        value = literal(node.operand)
        return -value if isinstance(value, (int, float)) else ...
    if node is not None and type(node).__name__ in _LITERALS:
        return getattr(node, node._fields[0])
    return ...


def index_of(node: Any) -> Any:
    """What stands between the brackets of a `Subscript`. Up to Python 3.8 it comes inside an `Index`."""
    index: Any = node.slice
    return index.value if type(index).__name__ == "Index" else index
