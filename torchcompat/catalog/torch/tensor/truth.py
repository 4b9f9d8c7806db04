"""Tensors as conditions."""

import ast
from typing import TYPE_CHECKING, List

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site
    from torchcompat.source.value import Value

# Those whose second parameter is tested for truth.
_LOSSES = """
    BCELoss BCEWithLogitsLoss CosineEmbeddingLoss CrossEntropyLoss HingeEmbeddingLoss KLDivLoss L1Loss MSELoss
    MarginRankingLoss MultiLabelMarginLoss MultiLabelSoftMarginLoss NLLLoss SmoothL1Loss SoftMarginLoss
"""


def _tests_many(site: "Site") -> bool:
    node = site.node
    if isinstance(node, ast.BoolOp):
        tested = node.values if _is_condition(site) else node.values[:-1]
    elif isinstance(node, ast.UnaryOp):
        tested = [node.operand] if isinstance(node.op, ast.Not) else []
    else:
        tested = getattr(node, "ifs", None) or ([node.test] if hasattr(node, "test") else [])
    return any(site.inference.of(condition).multi_element for condition in tested)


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
        return bool(items) and not is_itself and site.inference.of(node.left).multi_element
    is_chain = len(node.ops) > 1 and not isinstance(node.ops[0], (ast.Is, ast.IsNot))
    return is_chain and (site.inference.of(node.left).multi_element or site.inference.of(first).multi_element)


def _items(site: "Site") -> List["Value"]:
    """What a builtin such as `max` is given to compare or to test."""
    if not site.call or site.passes("key"):
        return []
    nodes: List[ast.expr] = site.call.args
    if len(nodes) == 1:
        whole = site.inference.of(nodes[0])
        if whole.tensor:  # the items of a vector are fine
            return [whole, whole] if whole.multi_element_rows else []
        nodes = getattr(site.inference.definition(nodes[0]), "elts", [])
    return [site.inference.of(node) for node in nodes]


def _orders_many(site: "Site") -> bool:
    items = _items(site)
    return len(items) > 1 and any(item.multi_element for item in items)


def _is_loss_given_tensors(site: "Site") -> bool:
    """Whether a loss's class is called as if it were the function."""
    if not site.call or site.parent is not site.call or len(site.call.args) < 2:
        return False
    first, second = site.left, site.right
    is_option = site.mentions(site.call.args[1], "average", "reduc") or site.constant("", 1) is not ...
    return second.tensor or not (
        is_option or first.builtin or second.builtin or isinstance(site.call.args[0], ast.Starred)
    )


TRUTH_TESTS = (
    *(Pattern(kind, when=_tests_many) for kind in ("If", "IfExp", "While", "Assert", "BoolOp", "UnaryOp")),
    Pattern("Compare", when=_compares_many),
    Pattern("builtins.bool", when=lambda site: site.left.multi_element),
    *(Pattern(f"builtins.{name}", when=_orders_many) for name in ("max", "min", "sorted")),
    *(
        Pattern(f"builtins.{name}", when=lambda site: any(item.multi_element for item in _items(site)))
        for name in ("any", "all")
    ),
    *(Pattern(f"torch.nn.{name}", when=_is_loss_given_tensors) for name in _LOSSES.split()),
)


RECORDS = (
    Break(
        id="ambiguous-truth",
        kind=Kind.EXPLAINED,
        since="0",
        summary="a tensor with several elements is used as a condition",
        explanation=(
            "No release we know accepted this, so there is no old result to give back: only the author knows whether "
            "any or all was meant, or 'is not None'. torchcompat.tensors.safe_bool takes the choice as its mode. If "
            "the error comes from inside a loss, its class was called in place of an instance, as in "
            "nn.MSELoss(output, target)."
        ),
        before="if prediction == target:\n    ...",
        after="if (prediction == target).all():\n    ...",
        rules=TRUTH_TESTS,
        errors=(r"(bool|Boolean) value of Tensor with (more than one value|no values) is ambiguous",),
    ),
)
