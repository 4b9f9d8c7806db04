"""Gradients at the points where a function has none of its own, so that torch had to choose."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, RewrittenMethod, Wrapped
from torchcompat.catalog.torch._shorthand import calls

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_CLAMPS = ("clamp", "clamp_min", "clamp_max", "clip")
_EXTREMES = ("max", "min", "maximum", "minimum")
_HINGES = {
    "cosine_embedding_loss": "CosineEmbeddingLoss",
    "hinge_embedding_loss": "HingeEmbeddingLoss",
    "margin_ranking_loss": "MarginRankingLoss",
    "triplet_margin_loss": "TripletMarginLoss",
    "triplet_margin_with_distance_loss": "TripletMarginWithDistanceLoss",
}


def ties_with_zeros(site: "Site") -> bool:
    has_zeros = any(value.made_by.endswith(("zeros", "zeros_like")) for value in (site.left, site.right))
    return has_zeros and _conditions.needs_gradients(site)


RECORDS = (
    Break(
        id="clamp-gradient",
        kind=Kind.SILENT,
        since="2.14",
        summary="`clamp` passes no gradient to an element that equals a bound",
        explanation=(
            "It passed the whole gradient. A parameter that starts at a bound, or is put back on it after each step, "
            "now stays there for ever, and so do the pixels of a clipped image that is being optimised."
        ),
        before="y = x.clamp(0, 1)",
        after="y = torch.where((x >= 0) & (x <= 1), x, x.clamp(0, 1))",
        rules=(
            *(
                Wrapped(f"torch.{name}", ":clamp", when=lambda site: site.left.made_by == "torch.nn.Parameter")
                for name in _CLAMPS
            ),
            *(
                Wrapped(
                    f"torch.{name}_",
                    ":clamp_in_place",
                    when=lambda site: site.left.made_by == "torch.nn.Parameter",
                )
                for name in _CLAMPS
            ),
            *(
                RewrittenMethod(
                    f"torch.Tensor.{name}",
                    ":clamp",
                    when=lambda site: site.left.made_by == "torch.nn.Parameter",
                )
                for name in _CLAMPS
            ),
            *(
                RewrittenMethod(
                    f"torch.Tensor.{name}_",
                    ":clamp_in_place",
                    when=lambda site: site.left.made_by == "torch.nn.Parameter",
                )
                for name in _CLAMPS
            ),
        ),
        written_from="0.4.1",
        depth=10,
    ),
    Break(
        id="hinge-gradient",
        kind=Kind.SILENT,
        since="2.14",
        summary="`margin_ranking_loss` and the other hinge losses pass no gradient exactly at the margin",
        explanation=(
            "It is the change of clamp-gradient, inside torch's own losses. With the default margin of 0, a model "
            "whose scores all start equal never leaves that start."
        ),
        before="loss = F.margin_ranking_loss(a, b, target)",
        after="gap = target * (b - a)\nloss = torch.where(gap >= 0, gap, 0).mean()",
        rules=tuple(
            rule
            for function, layer in _HINGES.items()
            for rule in (
                Wrapped(f"torch.nn.functional.{function}", ":hinge_loss", when=_conditions.only_in_a_run),
                PatchedMethod(f"torch.nn.{layer}.forward", ":hinge_loss", when=_conditions.only_in_a_run),
            )
        ),
        written_from="0.4.1",
        depth=20,
    ),
    Break(
        id="maximum-gradient",
        kind=Kind.SILENT,
        since="1.10",
        summary="`max(a, b)` and `min(a, b)` share the gradient where the two are equal",
        explanation="It all went to the second tensor. Ties are common where one side is a tensor of zeros.",
        before="torch.max(a, b)",
        after="torch.where(a > b, a, b)",
        rules=(
            *(Wrapped(f"torch.{name}", ":extreme", when=ties_with_zeros) for name in _EXTREMES),
            *(RewrittenMethod(f"torch.Tensor.{name}", ":extreme", when=ties_with_zeros) for name in _EXTREMES),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/59669",
    ),
    Break(
        id="extreme-gradient",
        kind=Kind.SILENT,
        since="1.6",
        summary="max(), min() and median() share their gradient among equal elements",
        explanation=(
            "Each element that equalled the result got the whole gradient. Ties are common after a ReLU or a clamp, "
            "as in the min() by which a feature map is normalised."
        ),
        before="peak = x.max()",
        after="peak = x.max().detach() + ((x - x.detach()) * (x == x.max())).sum()",
        rules=calls("max median min", ":reduce_to_extreme", _conditions.only_in_a_run),
        depth=20,
        link="https://github.com/pytorch/pytorch/pull/43519",
    ),
)
