"""What syntax proves about a value, so that plain Python arithmetic need not be wrapped."""

import ast
import enum
from typing import Any, Dict, FrozenSet, Iterator, List, Optional, Set

from torchcompat.source.scopes import literal


class Proof(enum.Enum):
    NUMBER = enum.auto()  # a Python number
    NO_NUMBER = enum.auto()  # text or a container


_DISPLAYS = (ast.JoinedStr, ast.List, ast.Tuple, ast.Dict, ast.Set, ast.ListComp, ast.SetComp, ast.DictComp)
_BUILTINS = {
    **dict.fromkeys(("len", "int", "float", "ord"), Proof.NUMBER),
    **dict.fromkeys(("str", "repr", "list", "tuple", "dict", "set", "sorted", "range"), Proof.NO_NUMBER),
}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_NAMED_EXPRESSION: Any = getattr(ast, "NamedExpr", ())
_ZERO = ast.Constant(0)


class FileNames:
    """Which names a file binds, which it may rebind from another scope, and whose values it edits in place."""

    def __init__(self, tree: ast.AST) -> None:
        self.bound: Set[str] = set()
        self.shared: Set[str] = set()
        self.edited: Set[str] = set()
        self.imported: Dict[str, str] = {}  # to the dotted name of their origin
        self.has_star_import = False
        self.inspects_names = False
        for node in ast.walk(tree):
            self.bound.update(_binds(node))
            if isinstance(node, ast.Call):
                self.inspects_names |= _inspects_names(node)
            elif isinstance(node, _NAMED_EXPRESSION):
                self.shared.add(node.target.id)
            elif isinstance(node, ast.AugAssign):
                self.edited.add(_root_name(node.target))
            elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
                self.edited.add(_root_name(node))
            elif isinstance(node, ast.Attribute) and node.attr.endswith("_"):
                self.edited.add(_root_name(node.value))
            elif isinstance(node, (ast.Global, ast.Nonlocal)):
                self.shared.update(node.names)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                for alias in node.names:
                    self.has_star_import |= alias.name == "*"
                    origin = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                    self.imported[alias.asname or alias.name.partition(".")[0]] = origin
        self.builtins: FrozenSet[str] = frozenset(
            () if self.has_star_import else {*_BUILTINS, "enumerate"} - self.bound
        )


class Proofs:
    """The proofs for one function, or for a module's top level. Without a node, only for literals."""

    def __init__(self, file: FileNames, node: Optional[ast.AST] = None) -> None:
        self._file = file
        self._names: Dict[str, Optional[Proof]] = {}
        self.own: Set[str] = set()  # the variables that only this scope binds
        self.is_inspected = bool(node and file.inspects_names and any(map(_inspects_names, _walk_scope(node))))
        if node is None or (isinstance(node, ast.Module) and file.has_star_import):
            return
        values = {name: found for name, found in self._bindings(node).items() if name not in file.shared}
        self.own = set(values)
        # Suppose that each name keeps the kind of its first value, then drop those that can be shown not to.
        for name, found in values.items():
            self._names[name] = self.of(found[0])
        while True:
            disproved = [
                name
                for name, proof in self._names.items()
                if proof and any(self.of(value) is not proof for value in values[name])
            ]
            if not disproved:
                break
            self._names.update(dict.fromkeys(disproved))

    def of(self, node: Optional[ast.AST]) -> Optional[Proof]:
        if isinstance(node, ast.Name):
            return self._names.get(node.id)
        if isinstance(node, ast.BinOp):
            left, right = self.of(node.left), self.of(node.right)
            if left is right:
                return left
            # Text or a list stays one when it is added to or formatted; `[1] * x` may be an array's product.
            return left if left is Proof.NO_NUMBER and isinstance(node.op, (ast.Add, ast.Mod)) else None
        if isinstance(node, ast.UnaryOp):
            return Proof.NUMBER if self.of(node.operand) is Proof.NUMBER else None
        if isinstance(node, ast.Call):
            return _BUILTINS.get(self._builtin(node))
        if isinstance(node, _DISPLAYS):
            return Proof.NO_NUMBER
        value = literal(node)
        if isinstance(value, (str, bytes)):
            return Proof.NO_NUMBER
        return Proof.NUMBER if isinstance(value, (int, float, complex)) else None

    def _builtin(self, node: ast.AST) -> str:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in self._file.builtins:
            return node.func.id
        return ""

    def _bindings(self, scope: ast.AST) -> Dict[str, List[Optional[ast.AST]]]:
        """Every value that each of the scope's names is given, in order. None stands for an unknown one."""
        known: Dict[int, ast.AST] = {}
        values: Dict[str, List[Optional[ast.AST]]] = {}
        for node in _walk_scope(scope):
            if isinstance(node, ast.Assign):
                known.update((id(target), node.value) for target in node.targets)
            elif isinstance(node, ast.AugAssign):
                known[id(node.target)] = ast.BinOp(node.target, node.op, node.value)
            elif isinstance(node, ast.For) and self._builtin(node.iter) == "range":
                known[id(node.target)] = _ZERO
            elif isinstance(node, ast.For) and self._builtin(node.iter) == "enumerate":
                known.update((id(counter), _ZERO) for counter in getattr(node.target, "elts", ())[:1])
            for name in _binds(node):
                values.setdefault(name, []).append(known.get(id(node)))
        return values


def _inspects_names(node: ast.AST) -> bool:
    """Whether `node` is a call that sees the variables of its scope."""
    if not isinstance(node, ast.Call):
        return False
    called = getattr(node.func, "id", "")
    return called in ("locals", "globals", "eval", "exec") or (called in ("vars", "dir") and not node.args)


def _root_name(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _walk_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """In source order. A comprehension's variable invalidates what is known of an outer one with the same name."""
    pending = list(ast.iter_child_nodes(scope))[::-1]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, _SCOPES):
            pending.extend(list(ast.iter_child_nodes(node))[::-1])


def _binds(node: ast.AST) -> List[str]:
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Load) else [node.id]
    if isinstance(node, ast.arg):
        return [node.arg]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    # Definitions, `except ... as` and the captures of `match`.
    name = getattr(node, "name", None) or getattr(node, "rest", None)
    return [name] if isinstance(name, str) else []
