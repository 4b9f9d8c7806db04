"""Guessing values from the source, so that an operator is reported only where its break is likely."""

import ast
from typing import Dict, List, Optional, Set, Tuple

from torchcompat.source import value as known
from torchcompat.source.names import Names
from torchcompat.source.results import Results
from torchcompat.source.scopes import index_of, literal
from torchcompat.source.value import BUILTIN, LONG, MASK, REAL_NUMBER, TENSOR, UNKNOWN, WHOLE_NUMBER, Value

_DEEPEST = 60
_ORDERINGS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_OLD_OPERATORS = {"add": ast.Add(), "sub": ast.Sub(), "mul": ast.Mult(), "truediv": ast.Div()}
_DISPLAYS = (ast.List, ast.Tuple, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.JoinedStr)


class Inference:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.scopes = names.scopes
        self._known: Dict[ast.AST, Value] = {}
        self._fields: Optional[Dict[Tuple[Optional[ast.AST], str], List[ast.AST]]] = None
        self._called: Optional[Dict[str, List[ast.expr]]] = None
        self._computed: Dict[str, Set[ast.AST]] = {}
        self._field_values: Dict[ast.AST, Value] = {}  # by the field's first assignment
        self._pending: Set[ast.AST] = set()
        self._dead_ends = 0  # how often a value depended on itself, or lay too deep

    def of(self, node: Optional[ast.AST]) -> Value:
        if node is None:
            return UNKNOWN
        if node not in self._known:
            if node in self._pending or len(self._pending) > _DEEPEST:
                self._dead_ends += 1
                return UNKNOWN
            self._pending.add(node)
            self._known[node] = self._infer(node)
            self._pending.remove(node)
        return self._known[node]

    def definition(self, node: Optional[ast.AST]) -> Optional[ast.AST]:
        """The expression that a variable or a field of `self` was last given; else `node` itself."""
        if isinstance(node, ast.Name):
            return self.names.assigned(self.scopes.binding(node)) or node
        if isinstance(node, ast.Attribute):
            return next(filter(None, map(self.names.assigned, self._assignments_to(node))), node)
        return node

    def called_instances(self) -> Dict[str, List[ast.expr]]:
        """The `f` of each ``f(...)`` that is a variable, a field or a new object, by what made it."""
        if self._called is None:
            self._called = {}
            for function in (call.func for call in self.scopes.nodes(ast.Call)):
                if isinstance(function, (ast.Name, ast.Call)) or (
                    isinstance(function, ast.Attribute) and _is_field(function)
                ):
                    self._called.setdefault(self.of(function).made_by, []).append(function)
        return self._called

    def computed_from(self, dotted: str) -> Set[ast.AST]:
        """The expressions that hold a use of this name, or a variable whose value came from one."""
        if dotted not in self._computed:
            found = self._computed[dotted] = set()
            waiting = [node for node in self.names.spelled(dotted.rpartition(".")[2]) if self.names.of(node) == dotted]
            while waiting:
                node = waiting.pop()
                if node not in found:
                    found.add(node)
                    waiting += self._users_of(node)
        return self._computed[dotted]

    def _users_of(self, node: ast.AST) -> List[ast.AST]:
        parent = self.scopes.parents[node]
        if isinstance(parent, (ast.expr, ast.keyword)):
            return [parent]
        targets = [parent.target] if isinstance(parent, ast.AugAssign) else getattr(parent, "targets", ())
        names = (
            name
            for target in targets
            for name in self.names.spelled(getattr(target, "attr", getattr(target, "id", "")))
        )
        return [
            name
            for name in names
            if self.definition(name) is node or (isinstance(name, ast.Name) and self.scopes.binding(name) in targets)
        ]

    def _infer(self, node: ast.AST) -> Value:
        if isinstance(node, ast.Name):
            return self._bound(self.scopes.binding(node))
        if isinstance(node, ast.Call):
            inner = self.names.inside_old(node)
            operator = _OLD_OPERATORS.get(self.names.old_method(node))
            if operator and len(node.args) == 2:
                return _combined(operator, *map(self.of, node.args))
            return self.of(inner) if inner else Results(self.names, self.of).of(node)
        if isinstance(node, ast.Attribute):
            return self._attribute(node)
        if isinstance(node, ast.BinOp):
            return _combined(node.op, self.of(node.left), self.of(node.right))
        if isinstance(node, ast.Subscript):
            return self._item(node)
        if isinstance(node, ast.UnaryOp):
            return BUILTIN if isinstance(node.op, ast.Not) else self.of(node.operand)._replace(made_by="")
        if isinstance(node, ast.Compare):
            left, right = self.of(node.left), self.of(node.comparators[0])
            if len(node.ops) == 1 and isinstance(node.ops[0], _ORDERINGS) and (left.tensor or right.tensor):
                is_with_none = literal(node.comparators[0]) is None
                return BUILTIN if is_with_none else _broadcast(left, right).as_type(MASK)
            return UNKNOWN
        constant = literal(node)
        if isinstance(constant, (int, float)):
            return REAL_NUMBER if isinstance(constant, float) else WHOLE_NUMBER
        return BUILTIN if isinstance(constant, (str, bytes)) or isinstance(node, _DISPLAYS) else UNKNOWN

    def _bound(self, target: Optional[ast.AST]) -> Value:
        if isinstance(target, ast.arg):
            return TENSOR if self.names.of(target.annotation) == "torch.Tensor" else UNKNOWN
        owner = self.scopes.parents.get(target) if isinstance(target, ast.expr) else None
        if isinstance(owner, ast.AugAssign):
            before = self.of(target) if isinstance(target, ast.Name) else UNKNOWN
            after = _combined(owner.op, before, self.of(owner.value))
            return before if before.tensor or before.array else after
        if isinstance(owner, (ast.For, ast.comprehension)):
            return WHOLE_NUMBER if self.of(owner.iter).made_by == "builtins.range" else UNKNOWN
        if isinstance(owner, ast.withitem):
            return self.of(owner.context_expr)
        if isinstance(owner, (ast.Tuple, ast.List)) and isinstance(target, ast.expr):
            whole, position = self.names.assigned(owner), owner.elts.index(target)
            if isinstance(whole, (ast.Tuple, ast.List)) and len(whole.elts) == len(owner.elts):
                return self.of(whole.elts[position])
            return self._part(whole, position if len(owner.elts) == 2 else None)
        return self.of(self.names.assigned(target))

    def _part(self, whole: Optional[ast.AST], position: object) -> Value:
        """One of the things that a call gave together: values and indices, or sizes."""
        made_by = self.of(whole).made_by
        if made_by in (".size", ".shape"):
            return WHOLE_NUMBER
        if made_by in (".chunk", "torch.chunk", "torch.split"):
            return Value(tensor=True, is_split_view=True)
        operation = made_by.rpartition(".")[2]
        if made_by in (f".{operation}", f"torch.{operation}") and operation in known.VALUES_AND_INDICES:
            return LONG if position in (1, -1) else TENSOR if position == 0 else UNKNOWN
        return UNKNOWN

    def _attribute(self, node: ast.Attribute) -> Value:
        owner = self.of(node.value)
        if node.attr == "shape":
            return Value(builtin=True, made_by=".shape")
        if node.attr in ("values", "indices"):
            return self._part(node.value, int(node.attr == "indices"))
        if node.attr in ("data", "T") and owner.tensor:
            return owner._replace(strided=owner.strided or node.attr == "T")
        targets = self._assignments_to(node)
        return self._field(targets) if targets else UNKNOWN

    def _field(self, targets: List[ast.AST]) -> Value:
        """What all its assignments agree on. It is kept, or each read would go through them again."""
        if targets[0] in self._field_values:
            return self._field_values[targets[0]]
        dead_ends = self._dead_ends
        values = set(map(self._bound, targets))
        if len(values) > 1:
            values = {value._replace(made_by="") for value in values}
        common = values.pop() if len(values) == 1 else UNKNOWN
        if self._dead_ends == dead_ends:
            self._field_values[targets[0]] = common
        return common

    def _assignments_to(self, node: ast.Attribute) -> List[ast.AST]:
        if not _is_field(node):
            return []
        if self._fields is None:
            self._fields = {}
            for target in self.scopes.nodes(ast.Attribute):
                is_target = isinstance(target.ctx, ast.Store) and _is_field(target)
                is_update = isinstance(self.scopes.parents[target], ast.AugAssign)
                if is_target and not is_update and literal(self.names.assigned(target)) is not None:
                    key = self.scopes.enclosing(target, ast.ClassDef), target.attr
                    self._fields.setdefault(key, []).append(target)
        return self._fields.get((self.scopes.enclosing(node, ast.ClassDef), node.attr), [])

    def _item(self, node: ast.Subscript) -> Value:
        whole, index = self.of(node.value), index_of(node)
        if not whole.tensor:
            return known.ARRAY if whole.array else self._part(node.value, literal(index))
        if whole.rank == 0 and literal(index) == 0:  # as `loss.data[0]` was
            return Value(builtin=True, integer=whole.integer, floating=whole.floating)
        is_slice, is_row = isinstance(index, ast.Slice), isinstance(literal(index), int)
        return whole.resized()._replace(
            strided=whole.strided and is_slice, multi_element=is_row and whole.multi_element_rows, made_by=""
        )


def _is_field(node: ast.Attribute) -> bool:
    return isinstance(node.value, ast.Name) and node.value.id == "self"


def _broadcast(left: Value, right: Value) -> Value:
    ranks = [0 if side.builtin else side.rank for side in (left, right)]
    rank = None if None in ranks else max(rank or 0 for rank in ranks)
    return Value(
        tensor=True,
        multi_element=left.multi_element or right.multi_element,
        multi_element_rows=left.multi_element_rows or right.multi_element_rows,
        rank=rank,
        strided=left.strided,
    )


def _combined(operator: ast.operator, left: Value, right: Value) -> Value:
    if left.builtin and right.builtin:
        if left.floating or right.floating or isinstance(operator, ast.Div):
            return REAL_NUMBER
        return WHOLE_NUMBER if left.integer and right.integer else BUILTIN
    if not (left.tensor or right.tensor):
        return known.ARRAY if left.array or right.array else UNKNOWN
    if isinstance(operator, ast.Mod) and left.builtin and not (left.integer or left.floating):
        return BUILTIN  # a format string
    result = _broadcast(left, right)
    if left.floating or right.floating:
        return result.as_type(known.FLOAT)
    if isinstance(operator, (ast.Add, ast.Sub)) and all(
        side.mask or side.byte or side.builtin for side in (left, right)
    ):
        return result.as_type(known.BYTE)  # as masks were, and are again once this place is fixed
    tensor, other = (left, right) if left.tensor else (right, left)
    if other.integer or other.mask or isinstance(operator, (ast.BitAnd, ast.BitOr, ast.BitXor, ast.Mod)):
        return result.as_type(
            other if other.integer_tensor and tensor.mask else tensor if tensor != TENSOR else UNKNOWN
        )
    return result
