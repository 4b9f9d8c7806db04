"""Distances and similarities, and the losses built on them."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_F = "torch.nn.functional"


def has_many_dimensions(site: "Site") -> object:
    return _conditions.MAYBE if site.left.rank is None else site.left.rank > 2


RECORDS = (
    Break(
        id="distance-axis",
        kind=Kind.SILENT,
        since="1.10",
        summary="`pairwise_distance` and the triplet loss reduce the last dimension, not the channels",
        explanation=(
            "They reduced dimension 1. For feature maps that gave a distance for each pixel, and now gives one for "
            "each row of each channel. The triplet loss also broadcast inputs with fewer dimensions."
        ),
        before="F.pairwise_distance(a, b)",
        after="F.pairwise_distance(a.movedim(1, -1), b.movedim(1, -1))",
        rules=(
            Wrapped(f"{_F}.pairwise_distance", ":distance_over_channels", when=has_many_dimensions),
            Wrapped(f"{_F}.triplet_margin_loss", ":triplet_over_channels", when=has_many_dimensions),
            PatchedMethod(
                "torch.nn.PairwiseDistance.forward",
                ":distance_layer_over_channels",
                when=_conditions.where_applied(has_many_dimensions),
            ),
            PatchedMethod(
                "torch.nn.TripletMarginLoss.forward",
                ":triplet_layer_over_channels",
                when=_conditions.where_applied(has_many_dimensions),
            ),
        ),
        errors=(
            r"All inputs should have same dimension but got",
            r"anchor, positive, and negative tensors are expected",
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/64882",
    ),
    Break(
        id="distance-column",
        kind=Kind.SILENT,
        since="0.4",
        summary="`pairwise_distance` gives (N,), where it gave (N, 1)",
        explanation=(
            "A contrastive loss multiplies the distances by labels of (N, 1). That now broadcasts, and pairs every "
            "distance with every label."
        ),
        before="F.pairwise_distance(a, b)",
        after="F.pairwise_distance(a, b, keepdim=True)",
        rules=(
            Wrapped(f"{_F}.pairwise_distance", ":distance_as_column", when=_conditions.lacking("keepdim", 4)),
            PatchedMethod(
                "torch.nn.PairwiseDistance.__init__", ":init_as_column", when=_conditions.lacking("keepdim", 2)
            ),
        ),
        link="https://github.com/pytorch/pytorch/pull/5680",
    ),
    Break(
        id="cosine-epsilon",
        kind=Kind.SILENT,
        since="1.12",
        summary="`cosine_similarity` holds each norm above eps, where it held their product",
        explanation=(
            "Short vectors had a similarity near zero, and now have their full one. It matters to memory networks, "
            "whose slots start near zero, and wherever `eps` is large."
        ),
        before="F.cosine_similarity(a, b, eps=1e-3)",
        after="(a * b).sum(1) / (a.norm(dim=1) * b.norm(dim=1)).clamp(min=1e-3)",
        rules=(
            Wrapped(f"{_F}.cosine_similarity", ":cosine_similarity", when=_conditions.passing("eps")),
            PatchedMethod("torch.nn.CosineSimilarity.forward", ":cosine_layer", when=_conditions.passing("eps")),
        ),
        link="https://github.com/pytorch/pytorch/pull/31378",
    ),
    Break(
        id="cosine-loss-shapes",
        kind=Kind.LOUD,
        since="1.9",
        summary="the cosine embedding loss needs inputs of (N, D) and a target of (N,)",
        explanation=(
            "The cosines along dimension 1 were broadcast with the target. That pairs each with every one of (N, 1) "
            "targets, which is seldom what was meant unless the targets are all alike."
        ),
        before="F.cosine_embedding_loss(a, b, torch.ones(n, 1))",
        after="F.cosine_embedding_loss(a, b, torch.ones(n))",
        rules=(
            Wrapped(f"{_F}.cosine_embedding_loss", ":cosine_loss", when=only_in_a_run),
            PatchedMethod("torch.nn.CosineEmbeddingLoss.forward", ":cosine_loss_layer", when=only_in_a_run),
        ),
        errors=(r"1D target tensor expected, multi-target not supported", r"[01]D target tensor expects [12]D input"),
        signs=("cosine_embedding_loss", "CosineEmbeddingLoss"),
    ),
)
