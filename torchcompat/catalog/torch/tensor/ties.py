"""Among equal extremes, the CPU used to pick the last. On a GPU the pick was never defined."""

from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import RewrittenMethod, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def ranks_whole_numbers(site: "Site") -> bool:
    """Ties are the rule among masks and counts, and rare among floats."""
    gives_index = site.spelling.startswith("arg") or site.passes("dim") or site.right.builtin
    return gives_index and (site.left.mask or site.left.integer_tensor)


RECORDS = (
    Break(
        id="max-ties",
        kind=Kind.SILENT,
        library="torch",
        since="1.6",
        summary="max(dim) and min(dim) pick the first of equal values, where the CPU picked the last",
        explanation=(
            "This moves the index, and the gradient with it, whenever values tie: in masks, after a ReLU, or in a "
            "log of scores. On a GPU the choice was never defined, and is left alone."
        ),
        before="index = scores.max(0)[1]",
        after="index = len(scores) - 1 - scores.flip(0).max(0)[1]",
        rules=(
            *(
                rule(f"{owner}.{name}", ":pick_last", when=ranks_whole_numbers)
                for name in ("max", "min")
                for rule, owner in ((Wrapped, "torch"), (RewrittenMethod, "torch.Tensor"))
            ),
        ),
    ),
    Break(
        id="argmax-ties",
        kind=Kind.SILENT,
        library="torch",
        since="1.7",
        summary="argmax and argmin pick the first of equal values, where the CPU picked the last",
        explanation="The change of max-ties reached these two a release later. On a GPU the choice was never defined.",
        before="index = scores.argmax(0)",
        after="index = len(scores) - 1 - scores.flip(0).argmax(0)",
        rules=(
            *(
                rule(f"{owner}.{name}", ":pick_last_index", when=ranks_whole_numbers)
                for name in ("argmax", "argmin")
                for rule, owner in ((Wrapped, "torch"), (RewrittenMethod, "torch.Tensor"))
            ),
        ),
        depth=10,
    ),
)
