"""What the layers of torch 0.3 and 0.4.0 did with arguments that they never checked."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_F = "torch.nn.functional"
_IN_A_RUN = _conditions.only_in_a_run


def names_another_mode(site: "Site") -> bool:
    return site.constant("mode", 2) not in ("bilinear", None, ...)


RECORDS = (
    Break(
        id="norm-dimensions",
        kind=Kind.SILENT,
        since="0.4",
        summary="`BatchNorm2d`, `InstanceNorm2d` and the like no longer take input with any number of dimensions",
        explanation=(
            "The first two dimensions were the batch and the channels, whatever the layer's name. Now BatchNorm "
            "refuses other input, and InstanceNorm takes one dimension less for a single sample."
        ),
        before="norm = nn.BatchNorm2d(channels)  # after a linear layer",
        after="norm = nn.BatchNorm1d(channels)",
        rules=tuple(
            PatchedMethod(f"torch.nn.{kind}Norm{rank}d.forward", ":normalizing", given=(rank,), when=_IN_A_RUN)
            for kind in ("Batch", "Instance")
            for rank in (1, 2, 3)
        ),
        errors=(r"expected (\dD or )?\dD input \(got \dD input\)",),
        depth=-10,
    ),
    Break(
        id="dropout-copy",
        kind=Kind.SILENT,
        since="0.4",
        summary="dropout returns its input when it drops nothing, where it returned a copy",
        explanation="An edit of the result in place, such as `out += skip`, now changes the input too in evaluation.",
        before="out = F.dropout(x, 0.5, False)",
        after="out = F.dropout(x, 0.5, False).clone()",
        rules=(
            *wrapped(_F, "dropout dropout2d dropout3d", ":drop_on_a_copy", when=_IN_A_RUN),
            *(
                PatchedMethod(f"torch.nn.Dropout{form}.forward", ":drop_on_a_copy_layer", when=_IN_A_RUN)
                for form in ("", "2d", "3d")
            ),
        ),
        depth=12,
    ),
    Break(
        id="grid-mode",
        kind=Kind.SILENT,
        since="0.4.1",
        summary="`grid_sample` heeds its `mode`, where it was always bilinear",
        explanation='A warp that asks for "nearest" now gives other values, and no gradient for its grid.',
        before='F.grid_sample(image, grid, mode="nearest")',
        after="F.grid_sample(image, grid, align_corners=True)",
        rules=(Wrapped(f"{_F}.grid_sample", ":sample_bilinearly", when=names_another_mode),),
        depth=-10,
    ),
    Break(
        id="ranking-pairing",
        kind=Kind.SILENT,
        since="0.4",
        summary="the margin ranking and hinge embedding losses broadcast (N, 1) against (N,), and average otherwise",
        explanation=(
            "Scores and targets with equally many elements were paired in order. The ranking loss was divided by the "
            "target's length, and not by the number of elements."
        ),
        before="F.margin_ranking_loss(a, b, y)",
        after='F.margin_ranking_loss(a, b, y.reshape(a.shape), reduction="sum") / len(y)',
        rules=(
            Wrapped(f"{_F}.margin_ranking_loss", ":ranking_loss", when=_IN_A_RUN),
            Wrapped(f"{_F}.hinge_embedding_loss", ":hinge_loss", when=_IN_A_RUN),
            PatchedMethod("torch.nn.MarginRankingLoss.forward", ":ranking_layer", when=_IN_A_RUN),
            PatchedMethod("torch.nn.HingeEmbeddingLoss.forward", ":hinge_layer", when=_IN_A_RUN),
        ),
        depth=-10,
    ),
)
