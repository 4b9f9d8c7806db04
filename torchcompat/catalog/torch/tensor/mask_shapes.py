"""Masks with as many elements as their tensor, but in another shape."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import RewrittenMethod, Syntax, Wrapped

RECORDS = (
    Break(
        id="mask-shape",
        kind=Kind.LOUD,
        since="0.4",
        summary="a mask must have its tensor's shape, and not just as many elements",
        explanation=(
            "Up to torch 0.3 both were read as flat lists if their shapes did not fit. Detectors mine hard negatives "
            "this way. For reading through such a mask, see equal-counts."
        ),
        before="losses[positive] = 0",
        after="losses[positive.view_as(losses)] = 0",
        rules=(
            Syntax("x[mask]=", ":Regrouping", when=_conditions.only_in_a_run),
            Wrapped("torch.masked_select", ":with_fitted_mask", when=_conditions.only_in_a_run),
            *(
                RewrittenMethod(f"torch.Tensor.masked_{name}", ":with_fitted_mask", when=_conditions.only_in_a_run)
                for name in ("fill", "fill_", "scatter", "scatter_", "select")
            ),
        ),
        errors=(r"The shape of the mask \[.*\] at index \d+\s*does not match the shape of the indexed tensor",),
        depth=10,
    ),
)
