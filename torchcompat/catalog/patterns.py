"""How the breaks that are only explained show in source."""

import ast
from typing import TYPE_CHECKING, List, Optional

from torchcompat.catalog.rules import Pattern, When

if TYPE_CHECKING:
    from torchcompat.source.site import Site
    from torchcompat.source.value import Value

# Those whose second parameter is tested for truth.
_LOSSES = """
    BCELoss BCEWithLogitsLoss CosineEmbeddingLoss CrossEntropyLoss HingeEmbeddingLoss KLDivLoss L1Loss MSELoss
    MarginRankingLoss MultiLabelMarginLoss MultiLabelSoftMarginLoss NLLLoss SmoothL1Loss SoftMarginLoss
"""
_KEEPS_VALUES = ("requires_grad_", "detach_", "share_memory_", "squeeze_", "unsqueeze_", "t_", "transpose_")


def _tests_many(site: "Site") -> bool:
    node = site.node
    if isinstance(node, ast.BoolOp):
        tested = node.values if _is_condition(site) else node.values[:-1]
    elif isinstance(node, ast.UnaryOp):
        tested = [node.operand] if isinstance(node.op, ast.Not) else []
    else:
        tested = getattr(node, "ifs", None) or ([node.test] if hasattr(node, "test") else [])
    return any(site.inference.of(condition).many for condition in tested)


def _is_condition(site: "Site") -> bool:
    return getattr(site.parent, "test", None) is site.node


def _compares_many(site: "Site") -> bool:
    """``0 < x < 1`` is an `and`, and ``x in [a, b]`` tests each ``x == a``."""
    node = site.node
    assert isinstance(node, ast.Compare)
    first = node.comparators[0]
    if isinstance(node.ops[0], (ast.In, ast.NotIn)):
        items = getattr(first, "elts", [])
        is_itself = bool(items) and ast.dump(items[0]) == ast.dump(node.left)
        return bool(items) and not is_itself and site.inference.of(node.left).many
    is_chain = len(node.ops) > 1 and not isinstance(node.ops[0], (ast.Is, ast.IsNot))
    return is_chain and (site.inference.of(node.left).many or site.inference.of(first).many)


def _items(site: "Site") -> List["Value"]:
    """What a builtin such as `max` is given to compare or to test."""
    if not site.call or site.passes("key"):
        return []
    nodes: List[ast.expr] = site.call.args
    if len(nodes) == 1:
        whole = site.inference.of(nodes[0])
        if whole.tensor:  # the items of a vector are fine
            return [whole, whole] if whole.wide else []
        nodes = getattr(site.inference.definition(nodes[0]), "elts", [])
    return [site.inference.of(node) for node in nodes]


def _orders_many(site: "Site") -> bool:
    items = _items(site)
    return len(items) > 1 and any(item.many for item in items)


def _is_loss_given_tensors(site: "Site") -> bool:
    """Whether a loss's class is called as if it were the function."""
    if not site.call or site.parent is not site.call or len(site.call.args) < 2:
        return False
    first, second = site.left, site.right
    is_option = site.mentions(site.call.args[1], "average", "reduc") or site.constant("", 1) is not ...
    return second.tensor or not (is_option or first.plain or second.plain or isinstance(site.call.args[0], ast.Starred))


TRUTH_TESTS = (
    *(Pattern(kind, when=_tests_many) for kind in ("If", "IfExp", "While", "Assert", "BoolOp", "UnaryOp")),
    Pattern("Compare", when=_compares_many),
    Pattern("builtins.bool", when=lambda site: site.left.many),
    *(Pattern(f"builtins.{name}", when=_orders_many) for name in ("max", "min", "sorted")),
    *(
        Pattern(f"builtins.{name}", when=lambda site: any(item.many for item in _items(site)))
        for name in ("any", "all")
    ),
    *(Pattern(f"torch.nn.{name}", when=_is_loss_given_tensors) for name in _LOSSES.split()),
)


def _is_in_place(method: str) -> bool:
    return method.endswith("_") and not method.endswith("__") and method not in _KEEPS_VALUES


def written(site: "Site") -> Optional[ast.AST]:
    """The `x` of ``x += y`` or of ``x.add_(y)``."""
    node = site.node
    if isinstance(node, ast.AugAssign):
        return node.target
    method = getattr(node, "func", None)
    return method.value if isinstance(method, ast.Attribute) and _is_in_place(method.attr) else None


def writes_to(condition: When) -> "tuple[Pattern, Pattern]":
    """The patterns for an edit in place of an expression for which `condition` holds."""

    def holds(site: "Site") -> bool:
        target = written(site)
        return target is not None and bool(condition(site.at(target)))

    return Pattern("AugAssign", when=holds), Pattern("Call", when=holds)


def is_piece_with_gradient(site: "Site") -> bool:
    function = site.subject.piece and site.scopes.enclosing(site.node, ast.FunctionDef)
    return site.subject.piece and (getattr(function, "name", "") == "forward" or site.file_has("backward"))


def is_expanded(site: "Site") -> bool:
    return site.subject.made_by in (".expand", ".expand_as")


def is_view_of_parameter(site: "Site") -> bool:
    node = site.node
    parameter = node.value if isinstance(node, ast.Subscript) else None
    if not (isinstance(parameter, ast.Attribute) and parameter.attr in ("weight", "bias")):
        return False
    # `self.weight` may be a buffer.
    return getattr(parameter.value, "id", "") != "self" and site.file_imports("torch") and not site.file_has("no_grad")


def follows_a_step(site: "Site") -> bool:
    """Whether a `backward` comes after one that kept the graph and a `step`, with nothing computed since."""
    statement = site.scopes.enclosing(site.node, ast.Expr)
    block = getattr(site.scopes.parents.get(statement), "body", []) if statement else []
    stepped = False
    for earlier in reversed(block[: block.index(statement)] if statement in block else []):
        call = earlier.value if isinstance(earlier, ast.Expr) else None
        if not isinstance(call, ast.Call):
            return False
        method = getattr(call.func, "attr", "")
        if method == "backward":
            return stepped and site.at(call.func).constant("retain_graph") is True
        stepped = stepped or method == "step"
    return False


def is_cut_to_float(site: "Site") -> bool:
    cut = site.parent
    user = site.scopes.parents.get(cut) if isinstance(cut, ast.Subscript) else None
    return isinstance(user, ast.Call) and site.names.of(user.func) == "builtins.float"


def names_with_a_dot(site: "Site") -> bool:
    name = site.argument("name", 0)
    name = name.left if isinstance(name, ast.BinOp) else name
    return site.mentions(name, ".") and not site.mentions(name, "replace", "split")


def is_cuda_before_shuffling(site: "Site") -> bool:
    shuffles = any(word.arg == "shuffle" for word in site.scopes.nodes(ast.keyword))
    return shuffles and site.mentions(site.argument("t", 0), "cuda") and not site.file_has("Generator")


def reads_lua_files(site: "Site") -> bool:
    """Today's torch has another module by the name of `torch.utils.serialization`."""
    return site.file_has("load_lua", "read_lua_file", "T7Reader")
