"""What syntax proves about a value, so that plain Python arithmetic need not be wrapped."""

import ast
import enum
import functools
from typing import Any, Dict, FrozenSet, List, Optional, Set, Tuple, Type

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
_LEAF_FIELDS = ("attr", "ctx", "id", "op", "ops")
_ZERO = ast.Constant(0)


class FileNames:
    """Which names a file binds, which it may rebind from another scope, and whose values it edits in place."""

    def __init__(self, tree: ast.AST) -> None:
        self.bound: Set[str] = set()
        self.shared: Set[str] = set()
        self.edited: Set[str] = set()
        self.imported: Dict[str, str] = {}  # to the dotted name of their origin
        self.has_star_import = False
        self.inspected: Set[ast.AST] = set()  # the scopes with a call that sees their variables
        self.binders: Dict[ast.AST, List[ast.AST]] = {}  # each scope's nodes that may bind a name, in source order
        self.size = 0  # in nodes
        scopes = [tree]
        for scope in scopes:  # which grows
            self._read(scope)
            scopes += [node for node in self.binders[scope] if isinstance(node, _SCOPES)]
        self.builtins: FrozenSet[str] = frozenset(
            () if self.has_star_import else {*_BUILTINS, "enumerate"} - self.bound
        )

    def _read(self, scope: ast.AST) -> None:
        """A comprehension is no scope here: its variable invalidates what is known of an outer one of that name."""
        binders = self.binders[scope] = []
        pending = _children(scope)[::-1]
        while pending:
            node: Any = pending.pop()
            kind = type(node)
            self.size += 1
            if kind is ast.Constant or (kind is ast.Name and type(node.ctx) is ast.Load):
                continue
            if kind not in _SCOPES:
                pending += _children(node)[::-1]
            if kind is ast.Call:
                if _inspects_names(node):
                    self.inspected.add(scope)
            elif kind is ast.Attribute:
                if node.attr.endswith("_"):
                    self.edited.add(_root_name(node.value))
            elif kind is ast.Subscript:
                if type(node.ctx) is ast.Store:
                    self.edited.add(_root_name(node))
            elif kind is not ast.BinOp:
                binders.append(node)
                self._note(node)

    def _note(self, node: ast.AST) -> None:
        self.bound.update(_binds(node))
        if isinstance(node, _NAMED_EXPRESSION):
            self.shared.add(node.target.id)
        elif isinstance(node, ast.AugAssign):
            self.edited.add(_root_name(node.target))
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            self.shared.update(node.names)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                self.has_star_import |= alias.name == "*"
                origin = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                self.imported[alias.asname or alias.name.partition(".")[0]] = origin


class Proofs:
    """The proofs for one function, or for a module's top level. Without a node, only for literals."""

    def __init__(self, file: FileNames, node: Optional[ast.AST] = None) -> None:
        self._file = file
        self._names: Dict[str, Optional[Proof]] = {}
        self.own: Set[str] = set()  # the variables that only this scope binds
        self.is_inspected = node in file.inspected
        self._is_settled = False
        if node is not None and not (isinstance(node, ast.Module) and file.has_star_import):
            self._settle({name: found for name, found in self._bindings(node).items() if name not in file.shared})
        self._is_settled = True

    def _settle(self, values: Dict[str, List[Optional[ast.AST]]]) -> None:
        self.own = set(values)
        # Suppose that each name keeps the kind of its first value, then drop those that can be shown not to.
        for name, found in values.items():
            self._names[name] = self.of(found[0])
        pending = [(name, value) for name, found in values.items() if self._names[name] for value in found]
        readers: Dict[str, List[Tuple[str, Optional[ast.AST]]]] = {}
        for assignment in pending:
            for name in _variables(assignment[1]):
                readers.setdefault(name, []).append(assignment)
        while pending:
            name, value = pending.pop()
            if self._names[name] and self.of(value) is not self._names[name]:
                self._names[name] = None
                pending += readers.get(name, ())

    def of(self, node: Optional[ast.AST]) -> Optional[Proof]:
        if isinstance(node, ast.Name):
            return self._names.get(node.id)
        if isinstance(node, ast.BinOp):
            if "proof" in vars(node):  # or a sum of n terms would take n * n steps
                return vars(node)["proof"]  # type: ignore[no-any-return]
            left, right = self.of(node.left), self.of(node.right)
            # Text or a list stays one when it is added to or formatted; `[1] * x` may be an array's product.
            keeps_kind = left is right or (left is Proof.NO_NUMBER and isinstance(node.op, (ast.Add, ast.Mod)))
            proof = left if keeps_kind else None
            if self._is_settled:
                vars(node)["proof"] = proof
            return proof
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
        for node in self._file.binders[scope]:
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


def _inspects_names(node: ast.Call) -> bool:
    """Whether the call sees the variables of its scope."""
    called = getattr(node.func, "id", "")
    return called in ("locals", "globals", "eval", "exec") or (called in ("vars", "dir") and not node.args)


def _root_name(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _children(node: ast.AST) -> List[ast.AST]:
    children = []
    kind: type = type(node)
    for field in fields_with_nodes(kind):
        value = getattr(node, field, None)
        if type(value) is list:
            children += [each for each in value if isinstance(each, ast.AST)]
        elif isinstance(value, ast.AST):
            children.append(value)
    return children


@functools.lru_cache(maxsize=None)
def fields_with_nodes(kind: Type[ast.AST]) -> Tuple[str, ...]:
    """But for operators and contexts, which are a third of a tree."""
    return () if kind is ast.Constant else tuple(field for field in kind._fields if field not in _LEAF_FIELDS)


def _variables(value: Optional[ast.AST]) -> Set[str]:
    """Those on which the proof of `value` depends."""
    parts = [value]
    for part in parts:  # which grows
        if isinstance(part, (ast.BinOp, ast.UnaryOp)):
            parts += _children(part)
    return {part.id for part in parts if isinstance(part, ast.Name)}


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
