"""A list as an index, which numpy read as a tuple if it held more than numbers."""

import ast
from typing import TYPE_CHECKING, List

from torchcompat.catalog.numpy._shorthand import INDEXED
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Syntax
from torchcompat.source.scopes import index_of

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def _list_items(site: "Site") -> List[ast.expr]:
    """The items of an index that is visibly a list."""
    if site.operand.tensor or not isinstance(site.parent, ast.Subscript):
        return []
    index = site.inference.definition(index_of(site.parent))
    index = index.left if isinstance(index, ast.BinOp) else index  # [slice(None)] * x.ndim
    return [index.elt] if isinstance(index, ast.ListComp) else index.elts if isinstance(index, ast.List) else []


def is_list_of_slices(site: "Site") -> bool:
    return site.file_imports("numpy") and any(site.mentions(item, "slice", whole=True) for item in _list_items(site))


def is_list_of_sequences(site: "Site") -> bool:
    return (
        not site.operand.builtin
        and site.file_imports("numpy")
        and any(isinstance(item, (ast.List, ast.ListComp)) for item in _list_items(site))
    )


RECORDS = (
    Break(
        id="numpy-list-index",
        kind=Kind.SILENT,
        since="1.23",
        summary="`array[[rows, columns]]` takes whole rows, and took cells",
        explanation="A list of fewer than 32 items that held a sequence or an array was read as a tuple, with an item "
        "for each axis. Now it is one array of indices into the first axis.",
        before="cells = table[[rows, columns]]",
        after="cells = table[rows, columns]",
        rules=(Syntax("x[i]", ":by_sequences", on=INDEXED, when=is_list_of_sequences),),
        errors=(r"boolean index did not match indexed array along (dimension|axis) 0; .* boolean \w+ is 1\b",),
        warnings=(r"non-tuple sequence for multidimensional indexing is deprecated; use .?arr",),
    ),
    Break(
        id="numpy-slice-list",
        kind=Kind.LOUD,
        since="1.23",
        summary="a list of slices is no longer an index",
        explanation="A list that held a slice, `None` or `...` was read as a tuple.",
        before="crop = volume[[slice(a, b) for a, b in bounds]]",
        after="crop = volume[tuple(slice(a, b) for a, b in bounds)]",
        rules=(Syntax("x[i]", ":by_slices", on=INDEXED, when=is_list_of_slices),),
        errors=(r"only integers, slices \(`:`\), ellipsis \(`\.\.\.`\), numpy\.newaxis",),
        signs=("slice", "s_", "newaxis", "Ellipsis"),
    ),
)
