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
    return site.spelling == "data" and isinstance(site.node, ast.Attribute) and not isinstance(user, ast.Attribute)


def unpacks_packed_as_pair(site: "Site") -> bool:
    parts = getattr(getattr(site.parent, "targets", [None])[0], "elts", [])
    return len(parts) == 2 and site.operand.made_by.endswith(
        (".pack_padded_sequence", ".pack_sequence", ".PackedSequence")
    )


RECORDS = (
    Break(
        id="scalar-index",
        kind=Kind.LOUD,
        library="torch",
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
        measured=False,
    ),
    Break(
        id="packed-sequence-fields",
        kind=Kind.LOUD,
        library="torch",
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
