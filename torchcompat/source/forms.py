"""The syntax that rules can be about. `run`, `check` and `fix` all find it here.

==================  ===================  ========================================================
a `Syntax` target   written              the operand
==================  ===================  ========================================================
"data[0]"           ``x[0]``             ``x``
"numpy()[0]"        ``x.numpy()[0]``     ``x``
"x[i]"              ``x[i]``             ``x``, read or assigned, where ``i`` may be a list or an array
"x[i, j]"           ``x[i, j]``          ``x``, read or assigned, for any other index that may hold a tensor
"x[mask]="          ``x[mask] = a``      ``x``, for any index but a string, also in ``x[i] += a``
"x[i]=a"            ``x[i] = a``         ``x``, also of ``x[i] += a``, where ``a`` may be no Python number
"x==[]"             ``x == []``          ``x``, also of ``x != []``
"number"            ``float(x)``         ``x``, also of ``int(x)``, ``math.sqrt(x)`` and ``"%d" % x``
"LongTensor()"      ``LongTensor(a)``    the class, of any integer type; or ``torch.tensor`` if given a dtype
"data.resize_"      ``x.data.resize_``   ``x``, also for the other methods that reshape in place
"grad.data"         ``x.grad.data``      ``x.grad``, where ``data`` is read
"for"               ``for row in x``     ``x``, also inside ``enumerate`` and ``zip``
"unpack"            ``a, b = x``         ``x``
"element"           ``x[i]``             all of ``x[i]``, where it is read, has no slice and is not ``x[0]``
"x.batch_sizes"     ``x.batch_sizes``    ``x``
"number.item"       ``x.item``           ``x``, also for ``data``, the casts and the moves
"x.dim()"           ``x.dim()``          ``x``, also of ``len(x.size())`` and ``x.shape == torch.Size([])``
"x.grad"            ``x.grad.norm()``    ``x.grad``, also of ``x.grad * a`` and ``torch.norm(x.grad)``
"type()"            ``type(x) == C``     ``type`` or ``isinstance``, where C is a tensor's class; also of ``type(x)(n)``
"async="            ``x.cuda(async=a)``  none: see `parsing`
==================  ===================  ========================================================
"""

import ast
import re
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence

from torchcompat.source.scopes import index_of, literal

# The targets of `Operator` rules: the class in `ast`, the sign, and the function in `operator`.
_BINARY = (
    (ast.Add, "+", "add"),
    (ast.Sub, "-", "sub"),
    (ast.Mult, "*", "mul"),
    (ast.Div, "/", "truediv"),
    (ast.FloorDiv, "//", "floordiv"),
    (ast.Mod, "%", "mod"),
    (ast.Pow, "**", "pow"),
    (ast.BitAnd, "&", "and_"),
    (ast.BitOr, "|", "or_"),
    (ast.BitXor, "^", "xor"),
)
_OTHERS = (
    (ast.Invert, "~", "invert"),
    (ast.USub, "neg", "neg"),
    (ast.Lt, "<", "lt"),
    (ast.LtE, "<=", "le"),
    (ast.Gt, ">", "gt"),
    (ast.GtE, ">=", "ge"),
    (ast.Eq, "==", "eq"),
    (ast.NotEq, "!=", "ne"),
)
_SIGNS: Dict[type, str] = {kind: sign for kind, sign, _ in _BINARY + _OTHERS}
FUNCTION_NAMES = {
    **{sign: name for _, sign, name in _BINARY + _OTHERS},
    **{f"{sign}=": f"i{name.rstrip('_')}" for _, sign, name in _BINARY},
}

OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.AugAssign, ast.Compare)
# The nodes that can hold a form.
HOLDERS = (
    ast.Attribute,
    ast.Subscript,
    ast.For,
    ast.comprehension,
    ast.Assign,
    ast.AugAssign,
    ast.Call,
    ast.BinOp,
    ast.Compare,
)

_RESHAPING = ("resize_", "resize_as_", "set_", "squeeze_", "unsqueeze_", "t_", "transpose_")
_INTEGER_CLASSES = ("LongTensor", "IntTensor", "ShortTensor", "CharTensor", "ByteTensor")
_MAY_BE_MASKS = (ast.Name, ast.Attribute, ast.Compare, ast.Call, ast.BinOp, ast.UnaryOp)
_MAY_BE_SEQUENCES = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.ListComp)
_MAY_BE_TENSORS = (ast.Name, ast.Attribute, ast.Call, ast.Compare, ast.Subscript)
_OF_MASKS = (ast.Invert, ast.BitAnd, ast.BitOr)
_OF_SCALARS = {"clone", "cpu", "cuda", "data", "detach", "double", "float", "item", "long", "numpy", "to", "type"}
_NUMBER_TYPES = ("int", "float", "complex")
_FIELD = re.compile(r"%[-+ #0]*(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.)", re.DOTALL)


class Form(NamedTuple):
    name: str
    operand: ast.expr
    keys: Sequence[ast.expr] = ()  # of the index, or what is assigned; if all are Python numbers, there is no effect
    target: Optional[ast.expr] = None  # of a loop or an unpacking
    obstacle: str = ""  # why nothing can take the operand's place


def sign_of(node: Any) -> str:
    """An operation's target in `Operator` rules, or "". A chain of comparisons has none."""
    if isinstance(node, ast.Compare):
        return _SIGNS.get(type(node.ops[0]), "") if len(node.ops) == 1 else ""
    sign = _SIGNS.get(type(node.op), "")
    return f"{sign}=" if sign and isinstance(node, ast.AugAssign) else sign


def forms_in(node: ast.AST, builtin_name: Callable[[ast.AST], str]) -> Iterator[Form]:
    """The forms that `node` itself holds. `builtin_name` says which builtin an expression is, if any."""
    yield from _forms_of_early_torch(node, builtin_name)
    if isinstance(node, ast.Attribute):
        if node.attr in _RESHAPING and isinstance(node.value, ast.Attribute) and node.value.attr == "data":
            yield Form("data.resize_", node.value.value)
        elif node.attr == "data" and getattr(node.value, "attr", "") == "grad" and isinstance(node.ctx, ast.Load):
            yield Form("grad.data", node.value)
    elif isinstance(node, ast.Subscript):
        yield from _forms_of_item(node)
    elif isinstance(node, ast.Call) and _may_make_integers(node):
        yield Form("LongTensor()", node.func)
    elif isinstance(node, (ast.For, ast.comprehension)):
        walked = [node.iter]
        if isinstance(node.iter, ast.Call) and builtin_name(node.iter.func) in ("enumerate", "zip"):
            walked = node.iter.args
        yield from (Form("for", each, target=node.target) for each in walked if not isinstance(each, ast.Starred))
    elif isinstance(node, ast.Assign):
        unpacked = next((target for target in node.targets if isinstance(target, (ast.Tuple, ast.List))), None)
        if unpacked:
            obstacle = "the value has several targets; give each an assignment of its own" if node.targets[1:] else ""
            yield Form("unpack", node.value, target=unpacked, obstacle=obstacle)
        for target in node.targets:
            yield from _forms_of_assignment(target, node.value)
    elif isinstance(node, ast.AugAssign):
        yield from _forms_of_assignment(node.target, node.value)
    elif isinstance(node, ast.Compare):
        other = node.comparators[0]
        if sign_of(node) in ("==", "!=") and isinstance(other, ast.List) and not other.elts:
            yield Form("x==[]", node.left)
    elif isinstance(node, (ast.Call, ast.BinOp)):
        numbers = _converted(node, builtin_name) if isinstance(node, ast.Call) else _formatted_as_numbers(node)
        for each in numbers:
            if not isinstance(each, ast.Starred):
                yield Form("number", each)


def _forms_of_early_torch(node: Any, builtin_name: Callable[[ast.AST], str]) -> Iterator[Form]:
    """Those that only code for torch 0.3 needs. They can come on top of the others."""
    kind = type(node)
    first: Any = None  # what the node computes from
    if kind is ast.Attribute:
        first = None if node.attr == "data" else node.value
        if node.attr in _OF_SCALARS and isinstance(node.ctx, ast.Load):
            yield Form("number.item", node.value)
        elif node.attr == "batch_sizes" and isinstance(node.ctx, ast.Load):
            yield Form("x.batch_sizes", node.value)
    elif kind is ast.Subscript and isinstance(node.ctx, ast.Load) and _may_pick_an_element(index_of(node)):
        yield Form("element", node)
    elif kind is ast.BinOp:
        first = node.left
    elif kind is ast.Call:
        called = builtin_name(node.func)
        if node.args and _last_name(getattr(node.func, "value", None)) == "torch":
            first = node.args[0]
        if getattr(node.func, "attr", "") in ("dim", "ndimension"):
            yield Form("x.dim()", node.func.value)
        elif called == "len" and node.args:
            yield from _forms_of_shape(node.args[0])
        elif called == "isinstance" and any(map(_names_a_tensor_class, node.args[1:])):
            yield Form("type()", node.func)
        elif isinstance(node.func, ast.Call) and builtin_name(node.func.func) == "type":
            yield Form("type()", node.func.func)
    elif kind is ast.Compare:
        other, left = node.comparators[0], getattr(node.left, "func", node.left)
        if builtin_name(left) == "type" and left is not node.left and _names_a_tensor_class(other):
            yield Form("type()", left)
        elif _last_name(getattr(other, "func", None)) == "Size":
            yield from _forms_of_shape(node.left)
    if isinstance(first, ast.Attribute) and first.attr == "grad":
        yield Form("x.grad", first)


def _last_name(node: Optional[ast.AST]) -> str:
    return getattr(node, "attr", getattr(node, "id", ""))


def _may_pick_an_element(index: Any) -> bool:
    value = literal(index)
    return not (isinstance(value, str) or (type(value) is int and value == 0) or has_slices(index))


def has_slices(index: ast.AST) -> bool:
    return any(type(part).__name__ in ("Slice", "ExtSlice") for part in (index, *getattr(index, "elts", ())))


def _forms_of_shape(shape: Any) -> Iterator[Form]:
    method: Any = shape.func if isinstance(shape, ast.Call) and not shape.args else shape
    if getattr(method, "attr", "") == ("shape" if method is shape else "size"):
        yield Form("x.dim()", method.value)


def _names_a_tensor_class(node: ast.AST) -> bool:
    return any(_last_name(each).endswith(("Tensor", "Variable")) for each in getattr(node, "elts", [node]))


def _forms_of_assignment(target: ast.expr, value: Optional[ast.expr]) -> Iterator[Form]:
    if isinstance(target, (ast.Tuple, ast.List)):
        parts: Any = getattr(value, "elts", ())
        for inner, part in zip(target.elts, parts if len(parts) == len(target.elts) else [None] * len(target.elts)):
            yield from _forms_of_assignment(inner, part)
    elif isinstance(target, ast.Subscript):
        is_negative = isinstance(value, ast.UnaryOp) and type(literal(value.operand)) is int  # no byte holds it
        is_open = is_negative or isinstance(value, (ast.List, ast.Tuple))
        yield Form("x[i]=a", target.value, [] if value is None or is_open else [value])


def _may_make_integers(call: ast.Call) -> bool:
    called = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    return called in _INTEGER_CLASSES or (called == "tensor" and any(word.arg == "dtype" for word in call.keywords))


def _converted(call: ast.Call, builtin_name: Callable[[ast.AST], str]) -> List[ast.expr]:
    """The arguments that a call turns into Python numbers."""
    module, name = getattr(getattr(call.func, "value", None), "id", ""), getattr(call.func, "attr", "")
    if module == "math" and name not in ("dist", "fsum", "prod", "sumprod"):
        return call.args
    converts = (name if module in ("np", "numpy") else builtin_name(call.func)) in _NUMBER_TYPES
    return call.args if converts and len(call.args) == 1 else []


def _formatted_as_numbers(node: ast.BinOp) -> List[ast.expr]:
    text = literal(node.left) if isinstance(node.op, ast.Mod) else None
    if not isinstance(text, str):
        return []
    kinds = [kind for field in _FIELD.findall(text) for kind in field if kind == "*" or kind.isalpha()]
    values = node.right.elts if isinstance(node.right, ast.Tuple) else [node.right]
    return [value for kind, value in zip(kinds, values) if kind in "diueEfFgG"] if len(kinds) == len(values) else []


def _forms_of_item(item: ast.Subscript) -> Iterator[Form]:
    index = index_of(item)
    if isinstance(item.ctx, ast.Store) and not isinstance(literal(index), str):
        may_vary = isinstance(index, _MAY_BE_MASKS) and type(literal(getattr(index, "operand", index))) is not int
        yield Form("x[mask]=", item.value, [index] if may_vary else [])
    if (isinstance(index, _MAY_BE_SEQUENCES) or _joins_lists(index)) and not isinstance(item.ctx, ast.Del):
        yield Form("x[i]", item.value, [index])
    elif not isinstance(item.ctx, ast.Del) and _tensors_in(index):
        yield Form("x[i, j]", item.value, _tensors_in(index))
    elif type(literal(index)) is int and literal(index) == 0 and isinstance(item.ctx, ast.Load):
        method = item.value.func if isinstance(item.value, ast.Call) else item.value
        if isinstance(method, ast.Attribute) and method.attr == "numpy" and method is not item.value:
            yield Form("numpy()[0]", method.value)
        elif getattr(method, "attr", "") != ("shape" if method is item.value else "size"):
            yield Form("data[0]", item.value)


def _joins_lists(index: ast.AST) -> bool:
    """As in ``[slice(None)] * axis + [part]``."""
    operands = (index.left, index.right) if isinstance(index, ast.BinOp) else ()
    return any(isinstance(each, (ast.List, ast.ListComp)) or _joins_lists(each) for each in operands)


def _tensors_in(index: Any) -> List[ast.expr]:
    """The parts of an index that may be tensors. Sums and products are taken for numbers."""
    parts = getattr(index, "dims", None) or getattr(index, "elts", [index])  # before Python 3.9, slices have a wrapper
    parts = [part.value if type(part).__name__ == "Index" else part for part in parts]
    return [part for part in parts if isinstance(part, _MAY_BE_TENSORS) or type(getattr(part, "op", None)) in _OF_MASKS]
