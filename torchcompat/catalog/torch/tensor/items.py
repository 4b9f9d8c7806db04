"""Indices and assigned values that old torch read in another way."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Syntax
from torchcompat.catalog.torch._shorthand import calls, methods
from torchcompat.source.scopes import index_of

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def is_indexed_by_a_table(site: "Site") -> bool:
    index = site.inference.definition(index_of(site.parent))
    if not (site.operand.tensor and site.inference.of(index).array):
        return False
    rows = [row for given in getattr(index, "args", ())[:1] for row in getattr(given, "elts", ())]
    return any(hasattr(row, "elts") for row in rows)


RECORDS = (
    Break(
        id="array-index",
        kind=Kind.SILENT,
        since="2.2",
        summary="a 2-D numpy array indexes a tensor's first dimension, where each row indexed one dimension",
        explanation=(
            "An array of fewer than 32 rows was taken for a tuple of its rows, so adjacency[edges] with an array of "
            "sources and targets picked single elements. It picks whole rows now, as a tensor of indices does."
        ),
        before="adjacency[edges] = 1",
        after="adjacency[tuple(edges)] = 1",
        rules=tuple(Syntax(form, ":ByRows", when=is_indexed_by_a_table) for form in ("x[i]", "x[mask]=")),
        errors=(r"shape mismatch: value tensor of shape \[.*\] cannot be broadcast to indexing result",),
        signs=("numpy",),
    ),
    Break(
        id="sequence-index",
        kind=Kind.SILENT,
        since="1.1",
        summary="a uint8 numpy array or a list of bools is a mask as an index, where it held positions",
        explanation=(
            "Any index that was not a tensor was converted to integers, so a map of uint8 labels could look up rows. "
            "Later code means a mask, so the shim is only on where the version is certain."
        ),
        before="one_hot = torch.eye(classes)[labels]",
        after='one_hot = torch.eye(classes)[labels.astype("int64")]',
        rules=tuple(
            Syntax(form, ":ByPositions", when=_conditions.only_in_a_run) for form in ("x[i]", "x[i, j]", "x[mask]=")
        ),
        errors=(r"The shape of the mask \[.*\] at index \d+\s*does not match the shape of the indexed tensor",),
        signs=("numpy",),
        needs_proof=True,
        depth=-5,
    ),
    Break(
        id="assigned-dtype",
        kind=Kind.LOUD,
        since="1.3",
        summary="a one-element tensor that is assigned through an index must have the target's dtype",
        explanation="It was taken for a number, and cast.",
        before="labels[chosen] = box[4]",
        after="labels[chosen] = box[4].to(labels.dtype)",
        rules=(Syntax("x[mask]=", ":Casting", when=_conditions.only_in_a_run),),
        errors=(r"Index put requires the source and destination dtypes match", r"expected dtype \w+ but got dtype"),
        depth=20,
    ),
    Break(
        id="scatter-scalar",
        kind=Kind.LOUD,
        since="1.5",
        summary="scatter refuses a tensor without dimensions as its value",
        explanation="It was taken for a number. Label smoothing often passes its confidence this way.",
        before="targets.scatter_(1, labels, confidence)",
        after="targets.scatter_(1, labels, confidence.expand_as(labels))",
        rules=(
            *calls("scatter", ":scatter_number", _conditions.only_in_a_run),
            *methods("scatter_", ":scatter_number", _conditions.only_in_a_run),
        ),
        errors=(
            r"Index tensor must have the same number of dimensions as src tensor",
            r"Expected index .* to be smaller (size )?than src \[\]",
        ),
        depth=10,
    ),
)
