"""Indexing and unpacking values that have since lost a dimension or gained a field."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Syntax, Template

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def indexes_a_scalar(site: "Site") -> bool:
    if site.operand.rank is not None:
        return site.operand.rank == 0
    is_data = isinstance(site.node, ast.Attribute) and site.node.attr == "data"
    is_plural = site.operand.multi_element or site.mentions(site.node, "losses", "errors", "costs", "map", "per_")
    return is_data and site.mentions(site.node, "loss", "err", "cost") and not is_plural and site.file_imports("torch")


def is_data_of_scalar(site: "Site") -> bool:
    """Whether `.item()` can stand for this ``.data[0]``: a tensor would be needed for a further method."""
    user = site.scopes.parents.get(site.parent) if site.parent else None
    is_data = site.spelling == "data" and isinstance(site.node, ast.Attribute) and not isinstance(user, ast.Attribute)
    return is_data and _is_surely_scalar(site.at(site.operand_nodes[0]))


def _is_surely_scalar(value: "Site") -> bool:
    """A name such as `loss` is not enough: an unreduced loss has a first element, and no `.item()`."""
    options = (*value.names.spelled("reduce"), *value.names.spelled("reduction"))
    if any(isinstance(getattr(option, "ctx", None), ast.Store) for option in options):
        return False  # it may be set after the loss was made
    if not isinstance(value.node, ast.Name):
        return value.operand.rank == 0
    scopes, name = value.scopes, value.node
    for backward in value.calls_of("backward"):  # with no gradient given, it takes only one element
        other = getattr(backward.node, "value", None)
        is_same = isinstance(other, ast.Name) and other.id == name.id and scopes.binding(other) is scopes.binding(name)
        if is_same and backward.lacks("gradient", 0) and _is_in_a_block_around(backward, name):
            return True
    function = scopes.enclosing(name, ast.FunctionDef)
    stores = [
        other
        for other in value.names.spelled(name.id)
        if isinstance(getattr(other, "ctx", None), ast.Store) and scopes.enclosing(other, ast.FunctionDef) is function
    ]
    return bool(stores) and all(value.inference.of(value.names.assigned(store)).rank == 0 for store in stores)


def _is_in_a_block_around(call: "Site", node: ast.AST) -> bool:
    """Whether the call runs whenever `node` does, as far as branches go."""
    statement = call.scopes.enclosing(call.node, ast.stmt)
    block = getattr(call.scopes.parents.get(statement), "body", ()) if statement else ()
    return statement in block and any(outer in block for outer in call.scopes.ancestors(node))


def unpacks_packed_as_pair(site: "Site") -> bool:
    parts = getattr(getattr(site.parent, "targets", [None])[0], "elts", [])
    return len(parts) == 2 and site.operand.made_by.endswith(
        (".pack_padded_sequence", ".pack_sequence", ".PackedSequence")
    )


RECORDS = (
    Break(
        id="scalar-index",
        kind=Kind.LOUD,
        since="1.0",
        summary="loss.data[0] raises, because a loss has no dimensions",
        explanation="Up to torch 0.3 a loss or a sum had one dimension, and indexing it gave a Python number.",
        before="total += loss.data[0]",
        after="total += loss.item()",
        rules=(
            Syntax(
                "data[0]",
                ":scalar_as_list",
                when=indexes_a_scalar,
                edit=Template("{}.item()", when=is_data_of_scalar),
            ),
            Syntax("numpy()[0]", ":scalar_as_vector", when=lambda site: site.operand.rank == 0),
        ),
        errors=(r"invalid index of a 0-dim tensor", r"too many indices for array: array is 0-dimensional"),
    ),
    Break(
        id="packed-sequence-fields",
        kind=Kind.LOUD,
        since="1.1",
        summary="a PackedSequence no longer unpacks into two values",
        explanation="It gained two fields, which record the order of a batch that was not sorted by length.",
        before="data, sizes = packed",
        after="data, sizes = packed.data, packed.batch_sizes",
        rules=(
            Syntax("unpack", ":packed_as_pair", on=("torch.nn.utils.rnn.PackedSequence",), when=unpacks_packed_as_pair),
        ),
        errors=(r"(?i)(pack|batch_sizes)[\s\S]{0,300}too many values to unpack \(expected 2",),
        depth=10,
    ),
)
