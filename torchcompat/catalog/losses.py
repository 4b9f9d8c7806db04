"""Losses."""

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Wrapped

_LOSSES = "torchcompat.legacy.losses"
_BCE = "torch.nn.functional.binary_cross_entropy"
_BCE_LAYER = "torch.nn.BCELoss.forward"

RECORDS = (
    Break(
        id="bce-shapes",
        kind=Kind.LOUD,
        library="torch",
        since="1.5",
        summary="binary cross entropy needs input and target of the same shape",
        explanation=(
            "The same number of elements was enough, as with a discriminator's output of (N, 1) and labels of (N,). "
            "They were paired in order, not broadcast."
        ),
        before="F.binary_cross_entropy(output, labels)",
        after="F.binary_cross_entropy(output, labels.reshape(output.shape))",
        rules=(
            Wrapped(_BCE, f"{_LOSSES}:bce_any_shape", when=conditions.ranks_differ),
            Member(
                _BCE_LAYER, f"{_LOSSES}:bce_layer_any_shape", when=conditions.where_applied(conditions.ranks_differ)
            ),
        ),
        errors=(
            r"Using a target size .* that is different to the input size .* is deprecated",
            r"binary_cross_entropy\(\s+RuntimeError: output with shape .* doesn't match the broadcast shape",
        ),
    ),
    Break(
        id="bce-saturation",
        kind=Kind.SILENT,
        library="torch",
        since="1.5",
        summary="binary cross entropy of a certain and wrong prediction is 100, not 27.6",
        explanation=(
            "The logarithm of 0 counted as that of 1e-12, and now counts as -100. A float32 sigmoid gives exactly 1 "
            "from about 17 on, so this shows in the logged losses of many GANs. The gradients are the same."
        ),
        before="F.binary_cross_entropy(p, y)",
        after="-(y * torch.where(p > 0, p, 1e-12).log() + (1 - y) * torch.where(p < 1, 1 - p, 1e-12).log()).mean()",
        rules=(
            Wrapped(_BCE, f"{_LOSSES}:bce_old_floor", when=conditions.is_used),
            Member(_BCE_LAYER, f"{_LOSSES}:bce_layer_old_floor", when=conditions.is_used),
        ),
    ),
    Break(
        id="bce-target-range",
        kind=Kind.LOUD,
        library="torch",
        since="2.1",
        summary="binary cross entropy refuses targets below 0 or above 1",
        explanation="Any target was put into the formula. GANs with noisy labels often draw them from 0.7 to 1.2.",
        before="F.binary_cross_entropy(torch.sigmoid(logits), noisy_labels)",
        after="F.binary_cross_entropy_with_logits(logits, noisy_labels)",
        rules=(Wrapped(_BCE, f"{_LOSSES}:bce_any_target"), Member(_BCE_LAYER, f"{_LOSSES}:bce_layer_any_target")),
        errors=(r"all elements of target should be between 0 and 1",),
    ),
    Break(
        id="all-targets-ignored",
        kind=Kind.SILENT,
        library="torch",
        since="1.11",
        summary="the mean cross entropy of a batch whose targets are all ignored is NaN, not 0",
        explanation=(
            "It happens with a crop that holds no labelled pixel, or a time step at which every sequence has ended. "
            "The gradient is still zero, but every sum or average that takes in the loss is NaN from then on."
        ),
        before="F.cross_entropy(scores, target, ignore_index=255)",
        after='F.cross_entropy(scores, target, ignore_index=255, reduction="sum") / (target != 255).sum().clamp(min=1)',
        rules=(
            Wrapped(
                "torch.nn.functional.cross_entropy", f"{_LOSSES}:class_loss", when=conditions.passing("ignore_index")
            ),
            Wrapped("torch.nn.functional.nll_loss", f"{_LOSSES}:class_loss", when=conditions.passing("ignore_index")),
            Member(
                "torch.nn.CrossEntropyLoss.forward",
                f"{_LOSSES}:class_loss_layer",
                when=conditions.passing("ignore_index"),
            ),
            Member("torch.nn.NLLLoss.forward", f"{_LOSSES}:class_loss_layer", when=conditions.passing("ignore_index")),
        ),
    ),
    Break(
        id="ranking-loss-shapes",
        kind=Kind.LOUD,
        library="torch",
        since="1.11",
        summary="the margin ranking loss needs as many dimensions in its target as in its inputs",
        explanation=(
            "The three were broadcast. That suits a target of one element, but pairs scores of (N, 1) with every one "
            "of N targets, which is seldom what was meant unless the targets are all alike."
        ),
        before="F.margin_ranking_loss(a, b, target)",
        after="F.margin_ranking_loss(*torch.broadcast_tensors(a, b, target))",
        rules=(
            Wrapped("torch.nn.functional.margin_ranking_loss", f"{_LOSSES}:margin_ranking"),
            Member("torch.nn.MarginRankingLoss.forward", f"{_LOSSES}:margin_ranking_layer"),
        ),
        errors=(r"margin_ranking_loss : All input tensors should have same dimension",),
    ),
)
