"""Operators and forms, each behind an inline test that lets built-in values skip the helper.

A call of a helper costs ten times as much as adding two numbers. With H for `helpers.Helpers`:

==================  =============================================================================================
written             runs as
==================  =============================================================================================
``a / 2``           ``a / 2 if a.__class__ in H.scalars else H.truediv(a, 2)()``
``f() / 2``         ``t / 2 if (t := f()).__class__ in H.scalars else H.truediv(t, 2, t := None)()``
``a.b * 2 - c.d``   one test of ``a.b`` and ``c.d``, and then the whole expression
``x[0]``            ``(x if x.__class__ in H.plain else H.operand("data[0]", x))[0]``
``n += a / 2``      where ``a`` passes its test, only ``n`` is tested too
``x.a += f()``      statements that evaluate ``x``, ``x.a`` and ``f()`` into temporaries, test them and delete them
==================  =============================================================================================

A temporary never outlives its operation holding more than a scalar, so no tensor stays alive for it.
"""

import ast
import sys
from typing import Any, Callable, Dict, List, Optional, Sequence

from torchcompat.runtime.rewriting import nodes
from torchcompat.runtime.rewriting.nodes import at, load
from torchcompat.runtime.rewriting.proofs import Proof, Proofs
from torchcompat.runtime.rewriting.temporaries import Temporaries
from torchcompat.source.forms import FUNCTION_NAMES, sign_of
from torchcompat.source.scopes import literal

IsStable = Callable[[str], bool]  # whether a variable may be read later than Python reads it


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
    kind = at(value, ast.Attribute(value, "__class__", nodes.LOAD))
    kind.end_lineno, kind.end_col_offset = kind.lineno, kind.col_offset + len("__class__")
    return at(value, ast.Compare(kind, [ast.In()], [nodes.helper(classes, value)]))


def _is_atom(node: ast.AST) -> bool:
    """Whether evaluating it twice is the same as evaluating it once."""
    return type(node).__name__ in ("Name", "Constant", "Num", "Str", "Bytes", "NameConstant")


def unproved_variables(node: ast.AST, proofs: Proofs) -> Optional[List[str]]:
    """The variables of a whole expression. None if it has a part, such as a call, that must not be evaluated early."""
    names = []
    pending = [node]
    while pending:
        part = pending.pop()
        if isinstance(part, (ast.BinOp, ast.UnaryOp)) or (part is node and isinstance(part, ast.Compare)):
            pending += operands_of(part)
        elif not _is_atom(part):
            return None
        elif isinstance(part, ast.Name) and proofs.of(part) is not Proof.NUMBER:
            names.append(part.id)
    return list(dict.fromkeys(reversed(names)))


def on_variables(names: Sequence[str], written: ast.expr, rewritten: ast.expr) -> ast.expr:
    return _either([_is_in("scalars", load(name, written)) for name in names], written, rewritten, written)


def _either(tests: List[ast.expr], on_scalars: ast.expr, through_helpers: ast.expr, place: ast.AST) -> ast.expr:
    choice = at(place, ast.IfExp(nodes.all_of(tests, place), on_scalars, through_helpers))
    vars(choice)["is_shortcut"] = True
    return choice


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
    slow = through_helper(sign, node, *values, *_clearing(held, node))
    return _either(tests, with_operands(node, values), slow, node)


def leaves_of(node: Any, is_changed: Callable[[ast.expr], bool], depth: int = 0) -> List[ast.expr]:
    """The operands below all inner operations that cannot fail on numbers, and so can wait until the last is tested."""
    leaves: List[ast.expr] = []
    for operand in operands_of(node):
        can_wait = depth < 6 and _cannot_fail(operand) and is_changed(operand)
        leaves += leaves_of(operand, is_changed, depth + 1) if can_wait else [operand]
    return leaves


def _cannot_fail(node: Any) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Div, ast.FloorDiv, ast.Mod)):
        return type(literal(node.right)) in (int, float) and bool(literal(node.right))
    return isinstance(getattr(node, "op", None), (ast.Sub, ast.Mult, ast.Add, ast.USub))


def is_worth_one_test(node: Any, leaves: List[ast.expr]) -> bool:
    """A mere sum may be one of text, which that test does not let pass. All leaves but the first are repeated."""
    is_sum = isinstance(getattr(node, "op", None), ast.Add) and all(
        isinstance(getattr(operand, "op", None), ast.Add) or operand in leaves for operand in operands_of(node)
    )
    return 2 < len(leaves) < 12 and not is_sum and all(_can_repeat(leaf, 25) for leaf in leaves[1:])


def expression(node: Any, leaves: Dict[ast.expr, ast.expr], is_stable: IsStable, temps: Temporaries) -> ast.expr:
    """`node` behind one test of its rewritten leaves. Where the test stops, the other branch goes on evaluating."""
    tests, passed = [], []  # `passed` repeats the tests without evaluating anything
    held: List[str] = []
    fast, slow = dict(leaves), dict(leaves)
    for leaf, value in leaves.items():
        if isinstance(value, ast.Name) and is_stable(value.id):
            tests.append(_is_in("numbers", value))
            passed.append(tests[-1])
        elif type(literal(value)) not in (int, float):
            held.append(temps.name(len(held)))
            fast[leaf] = slow[leaf] = load(held[-1], value)
            if passed:
                slow[leaf] = at(value, ast.IfExp(nodes.all_of(passed, value), fast[leaf], value))
            tests.append(_is_in("numbers", nodes.assign_inline(held[-1], value, value)))
            passed.append(_is_in("numbers", fast[leaf]))

    def written(part: Any) -> ast.expr:
        return fast[part] if part in fast else with_operands(part, list(map(written, operands_of(part))))

    def rewritten(part: Any, *last: ast.expr) -> ast.expr:
        return (
            slow[part]
            if part in slow
            else through_helper(sign_of(part), part, *map(rewritten, operands_of(part)), *last)
        )

    return _either(tests, written(node), rewritten(node, *_clearing(held, node)), node)


def _clearing(names: List[str], place: ast.AST) -> List[ast.expr]:
    """An argument that sets the temporaries to None, if there are any."""
    cleared = nodes.constant(None, place)
    for name in names:
        cleared = nodes.assign_inline(name, cleared, place)
    return [cleared] if names else []


def form(operand: ast.expr, keys: List[str], wrap: Callable[[ast.expr], ast.expr], temps: Temporaries) -> ast.expr:
    """`wrap(operand)`, unless the operand is a plain container, or there are `keys` and all hold scalars."""
    tests = [nodes.all_of([_is_in("scalars", load(key, operand)) for key in keys], operand)] if keys else []
    if isinstance(operand, ast.Name):
        return at(operand, ast.IfExp(nodes.any_of([_is_in("plain", operand), *tests], operand), operand, wrap(operand)))
    if tests and _can_repeat(operand):
        return at(operand, ast.IfExp(tests[0], operand, wrap(operand)))
    if not temps.allowed_inline:
        return wrap(operand)
    name = temps.name()
    taken = _take(name, operand)
    return at(operand, ast.IfExp(_is_in("plain", nodes.assign_inline(name, operand, operand)), taken, wrap(taken)))


def _can_repeat(node: ast.AST, most: int = 60) -> bool:
    """Whether `node` is small enough to stand in both branches, and defines no function."""
    for count, part in enumerate(ast.walk(node)):
        if count > most or isinstance(part, (ast.Lambda, ast.comprehension)):
            return False
    return True


def _take(name: str, place: ast.AST) -> ast.expr:
    """``(t, t := None)[0]``: the value of a temporary, which is cleared."""
    (cleared,) = _clearing([name], place)
    first: Any = nodes.constant(0, place)
    index = first if sys.version_info >= (3, 9) else ast.Index(first)
    return at(place, ast.Subscript(at(place, ast.Tuple([load(name, place), cleared], ast.Load())), index, ast.Load()))


def update_variable(sign: str, node: ast.AugAssign, name: str, temps: Temporaries) -> List[ast.stmt]:
    """``name += value``. The variable stays the only reference to its text, so appending stays linear."""
    variable, value = load(name, node), node.value
    is_scalar = _is_in("scalars", variable)
    appends = [_is_in("sequences", variable)] if sign == "+=" else []

    def update(right: ast.expr, tests: List[ast.expr]) -> ast.stmt:
        written = at(node, ast.AugAssign(at(node, ast.Name(name, ast.Store())), node.op, right))
        rewritten = nodes.assign(name, through_helper(sign, node, variable, right), node)
        return at(node, ast.If(nodes.any_of(tests, node), [written], [rewritten])) if tests else rewritten

    def update_by_held(right: ast.expr, tests: List[ast.expr]) -> List[ast.stmt]:
        held = temps.name()
        return [nodes.assign(held, right, node), update(load(held, node), tests), nodes.delete([held], node)]

    if isinstance(value, ast.IfExp) and hasattr(value, "is_shortcut"):  # what scalars give needs no test of its own
        return [at(node, ast.If(value.test, [update(value.body, [is_scalar])], update_by_held(value.orelse, appends)))]
    right = value if _is_atom(value) else load(temps.name(), node)
    both = nodes.all_of([is_scalar, _is_in("scalars", right)], node) if isinstance(right, ast.Name) else is_scalar
    return [update(value, [both, *appends])] if right is value else update_by_held(value, [both, *appends])


def update_place(sign: str, node: Any, is_stable: IsStable, temps: Temporaries) -> List[ast.stmt]:
    """``holder.name += value`` and the like. The parts were rewritten with three temporaries reserved."""
    target, held = node.target, [temps.name()]
    statements: List[ast.stmt] = []

    def hold(part: ast.expr) -> ast.expr:
        if isinstance(part, ast.Name) and is_stable(part.id):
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
    with temps.reserve(3):
        update = update_variable(sign, node, held[0], temps)
    stored = at(node, ast.Assign([write], load(held[0], node)))
    return [*statements, nodes.assign(held[0], read, node), *update, stored, nodes.delete(held, node)]
