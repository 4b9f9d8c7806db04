"""Operators and forms, each behind an inline test that lets Python's own values take the written route.

A call of a helper costs ten times as much as adding two numbers. With H for `helpers.Helpers`:

==================  =============================================================================================
written             runs as
==================  =============================================================================================
``a / 2``           ``a / 2 if a.__class__ in H.scalars else H.truediv(a, 2)()``
``f() / 2``         ``t / 2 if (t := f()).__class__ in H.scalars else H.truediv(t, 2, t := None)()``
``x[0]``            ``(x if x.__class__ in H.plain else H.operand("data[0]", x))[0]``
``x.a += f()``      statements that evaluate ``x``, ``x.a`` and ``f()`` into temporaries, test them and delete them
==================  =============================================================================================

A temporary never outlives its operation holding more than a scalar, so no tensor stays alive for it.
"""

import ast
import sys
from typing import Any, Callable, List, Optional, Sequence

from torchcompat.runtime import nodes
from torchcompat.runtime.nodes import at, load
from torchcompat.runtime.proofs import Proof, Scope
from torchcompat.source.forms import FUNCTION_NAMES

_CAN_ASSIGN_INLINE = sys.version_info >= (3, 8)
_DEEPEST = 40  # the tests make the tree deeper, and the compiler's own stack has a limit


class Temporaries:
    """The hidden variables of one scope. An operand's are free again once it is evaluated, so `depth` numbers them."""

    def __init__(self, *, allowed: bool) -> None:
        self.allowed = allowed
        self.depth = 0
        self.used: List[str] = []

    @property
    def allowed_inline(self) -> bool:
        return self.allowed and _CAN_ASSIGN_INLINE and self.depth < _DEEPEST

    def name(self, offset: int = 0) -> str:
        name = f"__torchcompat_{self.depth + offset}__"
        if name not in self.used:
            self.used.append(name)
        return name

    def deleted_after(self, loop: ast.stmt) -> ast.stmt:
        """For a loop at a module's top level, where the temporaries are globals."""
        if not self.used:
            return loop
        ending = [*(nodes.assign(name, nodes.constant(None, loop), loop) for name in self.used)]
        return at(loop, ast.Try([loop], [], [], [*ending, nodes.delete(self.used, loop)]))


def operands_of(node: Any) -> List[ast.expr]:
    if isinstance(node, ast.UnaryOp):
        return [node.operand]
    return [node.left, node.right] if isinstance(node, ast.BinOp) else [node.left, *node.comparators]


def with_operands(node: Any, operands: Sequence[ast.expr]) -> ast.expr:
    if isinstance(node, ast.UnaryOp):
        return at(node, ast.UnaryOp(node.op, operands[0]))
    if isinstance(node, ast.BinOp):
        return at(node, ast.BinOp(operands[0], node.op, operands[1]))
    return at(node, ast.Compare(operands[0], node.ops, list(operands[1:])))


def through_helper(sign: str, place: ast.AST, *operands: ast.expr) -> ast.expr:
    return at(place, ast.Call(nodes.call(FUNCTION_NAMES[sign], place, *operands), [], []))


def _is_in(classes: str, value: ast.expr) -> ast.expr:
    kind = at(value, ast.Attribute(value, "__class__", ast.Load()))
    kind.end_lineno, kind.end_col_offset = kind.lineno, kind.col_offset + len("__class__")
    return at(value, ast.Compare(kind, [ast.In()], [nodes.helper(classes, value)]))


def _is_atom(node: ast.AST) -> bool:
    """Whether evaluating it twice is the same as evaluating it once."""
    return type(node).__name__ in ("Name", "Constant", "Num", "Str", "Bytes", "NameConstant")


def unproved_variables(node: ast.AST, scope: Scope) -> Optional[List[str]]:
    """The variables of a whole expression. None if it has a part, such as a call, that must not be evaluated early."""
    names = []
    pending = [node]
    while pending:
        part = pending.pop()
        if isinstance(part, (ast.BinOp, ast.UnaryOp)) or (part is node and isinstance(part, ast.Compare)):
            pending += operands_of(part)
        elif not _is_atom(part):
            return None
        elif isinstance(part, ast.Name) and scope.proof(part) is not Proof.NUMBER:
            names.append(part.id)
    return list(dict.fromkeys(reversed(names)))


def on_variables(names: Sequence[str], written: ast.expr, rewritten: ast.expr) -> ast.expr:
    test = nodes.all_of([_is_in("scalars", load(name, written)) for name in names], written)
    return at(written, ast.IfExp(test, written, rewritten))


def operation(sign: str, node: ast.expr, operands: List[ast.expr], proved: List[bool], temps: Temporaries) -> ast.expr:
    """`node` on its rewritten operands, of which some are `proved` to be numbers."""
    if not temps.allowed_inline:
        return through_helper(sign, node, *operands)
    values, tests, held = [], [], []
    for index, operand in enumerate(operands):
        # A later operand with a call in it could rebind a variable.
        if _is_atom(operand) and (not isinstance(operand, ast.Name) or all(map(_is_atom, operands[index:]))):
            values.append(operand)
            tests += [_is_in("scalars", operand)] if isinstance(operand, ast.Name) and not proved[index] else []
        else:
            held.append(temps.name(index))
            values.append(load(held[-1], operand))
            tests.append(_is_in("scalars", nodes.assign_inline(held[-1], operand, operand)))
    if not tests:
        return with_operands(node, values)
    if len(held) == 2:  # ``((t := a) is (u := b) or test(t)) and test(u)`` evaluates both, whatever the first is
        first, second = (nodes.assign_inline(name, operand, operand) for name, operand in zip(held, operands))
        is_same = at(node, ast.Compare(first, [ast.Is()], [second]))
        tests = [nodes.any_of([is_same, _is_in("scalars", values[0])], node), _is_in("scalars", values[1])]
    cleared = nodes.constant(None, node)
    for name in held:
        cleared = nodes.assign_inline(name, cleared, node)
    slow = through_helper(sign, node, *values, *[cleared] * bool(held))
    return at(node, ast.IfExp(nodes.all_of(tests, node), with_operands(node, values), slow))


def form(operand: ast.expr, key: Optional[ast.expr], wrap: Callable[[ast.expr], ast.expr], temps: Temporaries) -> Any:
    """`wrap(operand)`, unless the operand is a plain container or the variable `key` holds a scalar."""
    if isinstance(operand, ast.Name):
        tests = [_is_in("plain", operand), *([_is_in("scalars", key)] if isinstance(key, ast.Name) else [])]
        return at(operand, ast.IfExp(nodes.any_of(tests[::-1], operand), operand, wrap(operand)))
    if isinstance(key, ast.Name) and _can_repeat(operand):
        return at(operand, ast.IfExp(_is_in("scalars", key), operand, wrap(operand)))
    if not temps.allowed_inline:
        return wrap(operand)
    name = temps.name()
    taken = _take(name, operand)
    return at(operand, ast.IfExp(_is_in("plain", nodes.assign_inline(name, operand, operand)), taken, wrap(taken)))


def unless_plain(value: ast.expr, rewritten: ast.expr) -> ast.expr:
    is_variable = isinstance(value, ast.Name)
    return at(value, ast.IfExp(_is_in("plain", value), value, rewritten)) if is_variable else rewritten


def _can_repeat(node: ast.AST) -> bool:
    """Whether the rewritten `node` is small enough to stand in both branches, and defines no function."""
    for count, part in enumerate(ast.walk(node)):
        if count > 60 or isinstance(part, (ast.Lambda, ast.comprehension)):
            return False
    return True


def _take(name: str, place: ast.AST) -> ast.expr:
    """``(t, t := None)[0]``: the value of a temporary, which lets go of it."""
    cleared = nodes.assign_inline(name, nodes.constant(None, place), place)
    first: Any = nodes.constant(0, place)
    index = first if sys.version_info >= (3, 9) else ast.Index(first)
    return at(place, ast.Subscript(at(place, ast.Tuple([load(name, place), cleared], ast.Load())), index, ast.Load()))


def update_variable(sign: str, node: ast.AugAssign, name: str, temps: Temporaries) -> List[ast.stmt]:
    """``name += value``. The variable stays the only reference to its text, so appending stays linear."""
    right, before = (node.value, []) if _is_atom(node.value) else (load(temps.name(), node), [temps.name()])
    variable = load(name, node)
    tests = [_is_in("scalars", each) for each in (variable, right) if isinstance(each, ast.Name)]
    test = nodes.all_of(tests, node)
    if sign == "+=":
        test = nodes.any_of([test, _is_in("sequences", variable)], node)
    written = at(node, ast.AugAssign(at(node, ast.Name(name, ast.Store())), node.op, right))
    update = at(node, ast.If(test, [written], [nodes.assign(name, through_helper(sign, node, variable, right), node)]))
    return [nodes.assign(before[0], node.value, node), update, nodes.delete(before, node)] if before else [update]


def update_place(sign: str, node: Any, is_steady: Callable[[str], bool], temps: Temporaries) -> List[ast.stmt]:
    """``holder.name += value`` and the like. The parts were rewritten with three temporaries set aside."""
    target, held = node.target, [temps.name()]
    statements: List[ast.stmt] = []

    def hold(part: ast.expr) -> ast.expr:
        if isinstance(part, ast.Name) and is_steady(part.id):
            return part
        held.append(temps.name(len(held)))
        statements.append(nodes.assign(held[-1], part, part))
        return load(held[-1], part)

    fields = {field: getattr(target, field) for field in target._fields}
    if not isinstance(target, ast.Name):
        fields["value"] = hold(target.value)
    if isinstance(target, ast.Subscript):
        index: Any = target.slice
        fields["slice"] = hold(index) if sys.version_info >= (3, 9) else ast.Index(hold(index.value))
    read, write = (at(target, type(target)(**{**fields, "ctx": context})) for context in (ast.Load(), ast.Store()))
    temps.depth += 3
    update = update_variable(sign, node, held[0], temps)
    temps.depth -= 3
    stored = at(node, ast.Assign([write], load(held[0], node)))
    return [*statements, nodes.assign(held[0], read, node), *update, stored, nodes.delete(held, node)]
