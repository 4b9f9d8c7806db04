"""Losses with the inputs that they once took, and the values that they gave at the edges."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_BCE = "torch.nn.functional.binary_cross_entropy"
_BCE_LAYER = "torch.nn.BCELoss.forward"


def ranks_differ(site: "Site") -> object:
    ranks = {site.value("input", 0).rank, site.value("target", 1).rank}
    return _conditions.MAYBE if None in ranks else len(ranks) == 2


def is_permuted(site: "Site") -> bool:
    return site.value("input", 0).made_by == ".permute"


def has_narrow_target(site: "Site") -> bool:
    target = site.value("target", 1)
    return target.small_int and not target.byte


def is_weighted_by_a_number(site: "Site") -> bool:
    weights = site.value("weight", 2), site.value("pos_weight", 6)
    return any(weight.builtin and (weight.floating or weight.integer) for weight in weights)


RECORDS = (
    Break(
        id="class-targets",
        kind=Kind.LOUD,
        since="0",
        summary="cross_entropy and nll_loss refuse int32 and other narrow class targets",
        explanation=(
            "These losses want int64 class indices. Labels are often narrower: masks read from image files are "
            "uint8, and numpy's default integer on Windows was int32 until numpy 2. Widening them changes no value. "
            "torchcompat.tensors.class_indices does it by hand, and refuses labels that are not whole numbers."
        ),
        before="loss = F.cross_entropy(logits, labels)",
        after="loss = F.cross_entropy(logits, labels.long())",
        rules=(
            Wrapped(
                "torch.nn.functional.cross_entropy",
                ":with_long_target",
                when=has_narrow_target,
            ),
            Wrapped("torch.nn.functional.nll_loss", ":with_long_target", when=has_narrow_target),
            PatchedMethod(
                "torch.nn.CrossEntropyLoss.forward",
                ":forward_with_long_target",
                when=_conditions.where_applied(has_narrow_target),
            ),
            PatchedMethod(
                "torch.nn.NLLLoss.forward",
                ":forward_with_long_target",
                when=_conditions.where_applied(has_narrow_target),
            ),
        ),
        errors=(
            r"Expected object of scalar type Long but got scalar type (Int|Short|Char|Byte) for argument #2 'target'",
            r"expected scalar type Long but found (U?Int\d*|Short|Char|Byte)",
            r"expected target dtype to be Long or Byte, but got (U?Int\d*|Short|Char)",
            r"\"nll_loss\w*\" not implemented for '(U?Int\d*|Short|Char|Byte)'",
        ),
        measured=False,
        signs=("cross_entropy", "nll_loss", "CrossEntropyLoss", "NLLLoss"),
    ),
    Break(
        id="bce-shapes",
        kind=Kind.LOUD,
        since="1.5",
        summary="binary cross entropy needs input and target of the same shape",
        explanation=(
            "The same number of elements was enough, as with a discriminator's output of (N, 1) and labels of (N,). "
            "They were paired in order, not broadcast."
        ),
        before="F.binary_cross_entropy(output, labels)",
        after="F.binary_cross_entropy(output, labels.reshape(output.shape))",
        rules=(
            Wrapped(_BCE, ":bce_any_shape", when=ranks_differ),
            PatchedMethod(_BCE_LAYER, ":bce_layer_any_shape", when=_conditions.where_applied(ranks_differ)),
        ),
        errors=(
            r"Using a target size .* that is different to the input size .* is deprecated",
            r"binary_cross_entropy\(\s+RuntimeError: output with shape .* doesn't match the broadcast shape",
        ),
    ),
    Break(
        id="bce-saturation",
        kind=Kind.SILENT,
        since="1.5",
        summary="binary cross entropy of a certain and wrong prediction is 100, not 27.6",
        explanation=(
            "The logarithm of 0 counted as that of 1e-12, and now counts as -100. A float32 sigmoid gives exactly 1 "
            "from about 17 on, so this shows in the logged losses of many GANs. The gradients are the same."
        ),
        before="F.binary_cross_entropy(p, y)",
        after="-(y * torch.where(p > 0, p, 1e-12).log() + (1 - y) * torch.where(p < 1, 1 - p, 1e-12).log()).mean()",
        rules=(
            Wrapped(_BCE, ":bce_old_floor", when=_conditions.is_used),
            PatchedMethod(_BCE_LAYER, ":bce_layer_old_floor", when=_conditions.is_used),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/31365",
    ),
    Break(
        id="bce-target-range",
        kind=Kind.LOUD,
        since="2.1",
        summary="binary cross entropy refuses targets below 0 or above 1",
        explanation="Any target was put into the formula. GANs with noisy labels often draw them from 0.7 to 1.2.",
        before="F.binary_cross_entropy(torch.sigmoid(logits), noisy_labels)",
        after="F.binary_cross_entropy_with_logits(logits, noisy_labels)",
        rules=(
            Wrapped(_BCE, ":bce_any_target", when=_conditions.only_in_a_run),
            PatchedMethod(_BCE_LAYER, ":bce_layer_any_target", when=_conditions.only_in_a_run),
        ),
        errors=(r"all elements of target should be between 0 and 1",),
        depth=20,
    ),
    Break(
        id="bce-number-weight",
        kind=Kind.LOUD,
        since="1.0",
        summary="`binary_cross_entropy_with_logits` refuses a number as `weight` or `pos_weight`",
        explanation="It was written in Python, and multiplied by whatever it was given.",
        before="F.binary_cross_entropy_with_logits(scores, target, pos_weight=3.0)",
        after="F.binary_cross_entropy_with_logits(scores, target, pos_weight=scores.new_tensor(3.0))",
        rules=(Wrapped(f"{_BCE}_with_logits", ":with_tensor_weights", when=is_weighted_by_a_number),),
        errors=(r"binary_cross_entropy_with_logits\(\): argument '(pos_)?weight' .*must be Tensor",),
        measured=False,
    ),
    Break(
        id="all-targets-ignored",
        kind=Kind.SILENT,
        since="1.11",
        summary="the mean cross entropy of a batch whose targets are all ignored is NaN, not 0",
        explanation=(
            "It happens with a crop that holds no labelled pixel, a time step at which every sequence has ended, or "
            "targets whose classes all have a weight of zero. Every sum or average that takes in the loss is NaN from "
            "then on. With class weights the gradient, which was zero, is NaN too."
        ),
        before="F.cross_entropy(scores, target, ignore_index=255)",
        after='F.cross_entropy(scores, target, ignore_index=255, reduction="sum") / (target != 255).sum().clamp(min=1)',
        rules=(
            Wrapped("torch.nn.functional.cross_entropy", ":class_loss", when=_conditions.passing("ignore_index")),
            Wrapped("torch.nn.functional.nll_loss", ":class_loss", when=_conditions.passing("ignore_index")),
            PatchedMethod(
                "torch.nn.CrossEntropyLoss.forward",
                ":class_loss_layer",
                when=_conditions.passing("ignore_index"),
            ),
            PatchedMethod("torch.nn.NLLLoss.forward", ":class_loss_layer", when=_conditions.passing("ignore_index")),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/64572",
    ),
    Break(
        id="ranking-loss-shapes",
        kind=Kind.LOUD,
        since="1.11",
        summary="the margin ranking loss needs as many dimensions in its target as in its inputs",
        explanation=(
            "The three were broadcast. That suits a target of one element, but pairs scores of (N, 1) with every one "
            "of N targets, which is seldom what was meant unless the targets are all alike."
        ),
        before="F.margin_ranking_loss(a, b, target)",
        after="F.margin_ranking_loss(*torch.broadcast_tensors(a, b, target))",
        rules=(
            Wrapped("torch.nn.functional.margin_ranking_loss", ":margin_ranking", when=_conditions.only_in_a_run),
            PatchedMethod(
                "torch.nn.MarginRankingLoss.forward", ":margin_ranking_layer", when=_conditions.only_in_a_run
            ),
        ),
        errors=(r"margin_ranking_loss : All input tensors should have same dimension",),
    ),
    Break(
        id="nll-layout",
        kind=Kind.LOUD,
        since="1.5",
        summary="on the CPU, `nll_loss` of permuted scores fails in `backward`",
        explanation="Scores with four dimensions must be contiguous, which permuted ones are not.",
        before="F.nll_loss(scores.permute(0, 3, 1, 2), target)",
        after="F.nll_loss(scores.permute(0, 3, 1, 2).contiguous(), target)",
        rules=(
            Wrapped("torch.nn.functional.nll_loss", ":with_contiguous_scores", when=is_permuted),
            PatchedMethod(
                "torch.nn.NLLLoss.forward", ":layer_with_contiguous_scores", when=_conditions.where_applied(is_permuted)
            ),
        ),
        errors=(r"grad_input must be contiguous",),
        depth=20,
    ),
    Break(
        id="class-weight-shape",
        kind=Kind.LOUD,
        since="1.10",
        summary="cross entropy refuses class weights of (1, C) or (C, 1)",
        explanation="Any shape with one element for each class was taken.",
        before="nn.CrossEntropyLoss(weights)",
        after="nn.CrossEntropyLoss(weights.view(-1))",
        rules=(
            *(
                Wrapped(f"torch.nn.functional.{name}", ":with_flat_weight", when=_conditions.only_in_a_run)
                for name in ("cross_entropy", "nll_loss")
            ),
            *(
                PatchedMethod(f"torch.nn.{name}.__init__", ":init_with_flat_weight", when=_conditions.only_in_a_run)
                for name in ("CrossEntropyLoss", "NLLLoss")
            ),
        ),
        errors=(r"weight tensor should be defined either for all .* but got weight tensor of shape: \[\d+, \d+",),
        depth=5,
    ),
    Break(
        id="kl-div-zeros",
        kind=Kind.SILENT,
        since="1.13",
        summary="`kl_div` gives NaN for a negative target, or a target of zero where the input is -inf",
        explanation=(
            "Targets of zero or less added nothing, whatever the input, and got no gradient. Masked logits and "
            "smoothed labels meet this, and so does a teacher that is trained too."
        ),
        before='F.kl_div(log_probs, target, reduction="sum")',
        after='F.kl_div(log_probs[target > 0], target[target > 0], reduction="sum")',
        rules=(
            Wrapped("torch.nn.functional.kl_div", ":kl_div", when=_conditions.is_called),
            PatchedMethod("torch.nn.KLDivLoss.forward", ":kl_div_layer", when=_conditions.is_called),
        ),
        link="https://github.com/pytorch/pytorch/pull/80334",
    ),
)
