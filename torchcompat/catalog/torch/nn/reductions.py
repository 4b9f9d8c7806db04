"""How the losses of torch 0.x paired their elements and reduced them."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute, PatchedMethod, Pattern, Wrapped
from torchcompat.catalog.torch.nn.losses import ranks_differ

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_F = "torch.nn.functional"
_PAIRED = {
    "mse_loss": "MSE",
    "l1_loss": "L1",
    "smooth_l1_loss": "SmoothL1",
    "kl_div": "KLDiv",
    "soft_margin_loss": "SoftMargin",
    "multilabel_soft_margin_loss": "MultiLabelSoftMargin",
}
_LOSS = "torch.nn.modules.loss._Loss"


@_conditions.needing("size_average", "reduce")
def sets_the_reduction(site: "Site") -> bool:
    targets = [target for target in getattr(site.node, "targets", ()) if isinstance(target, ast.Attribute)]
    owners = (target.value for target in targets if target.attr in ("size_average", "reduce"))
    return any(site.inference.of(owner).made_by.endswith("Loss") for owner in owners)


def is_read_in_a_loss(site: "Site") -> bool:
    owner = site.scopes.enclosing(site.node, ast.ClassDef)
    is_loss = any(
        site.names.of(base).startswith("torch.") and site.mentions(base, "loss") for base in getattr(owner, "bases", ())
    )
    is_set = any(isinstance(getattr(node, "ctx", None), ast.Store) for node in site.names.spelled(site.spelling))
    return is_loss and not is_set


def is_not_averaged(site: "Site") -> bool:
    return False in (site.constant("size_average"), site.constant("reduce")) or site.constant("reduction") in (
        "sum",
        "none",
    )


RECORDS = (
    Break(
        id="loss-pairing",
        kind=Kind.SILENT,
        since="1.0",
        summary="MSE, L1 and other losses broadcast (N, 1) against (N,), where they paired the elements in order",
        explanation=(
            "Up to 0.3 the same number of elements was enough, and 0.4 refused other shapes. Now each prediction is "
            "compared with every target, so the model learns their mean."
        ),
        before="F.mse_loss(values, returns)",
        after="F.mse_loss(values, returns.reshape(values.shape))",
        rules=(
            *(Wrapped(f"{_F}.{name}", ":paired", when=ranks_differ) for name in _PAIRED),
            *(
                PatchedMethod(
                    f"torch.nn.{name}Loss.forward", ":paired_layer", when=_conditions.where_applied(ranks_differ)
                )
                for name in _PAIRED.values()
            ),
        ),
        warnings=(r"This will likely lead to incorrect results due to broadcasting",),
        errors=(
            r"output with shape \[\d+, 1\] doesn't match the broadcast shape",
            r"input and target shapes do not match",
        ),
        signs=("soft_margin_loss", "SoftMarginLoss"),
        link="https://github.com/pytorch/pytorch/pull/12996",
        depth=-1,
    ),
    Break(
        id="loss-size-average",
        kind=Kind.SILENT,
        since="0.4.1",
        summary="setting a loss's `size_average` or `reduce` after it is built does nothing",
        explanation=(
            "A loss read these at each call, and now only its `reduction`. A VAE that sums its reconstruction loss in "
            "this way now averages it, and the KL term drowns it."
        ),
        before="criterion = nn.BCELoss()\ncriterion.size_average = False",
        after='criterion = nn.BCELoss(reduction="sum")',
        rules=(PatchedMethod(f"{_LOSS}.__setattr__", ":set_reduction"), Pattern("Assign", when=sets_the_reduction)),
        link="https://github.com/pytorch/pytorch/pull/8018",
    ),
    Break(
        id="loss-attributes",
        kind=Kind.LOUD,
        since="0.4.1",
        summary="a loss no longer has `size_average` and `reduce`",
        explanation="Subclasses read them in their own `forward`. The constructor now turns them into `reduction`.",
        before="return losses.mean() if self.size_average else losses.sum()",
        after='return losses.mean() if self.reduction == "mean" else losses.sum()',
        rules=(
            MissingAttribute(f"{_LOSS}.size_average", ":size_average", when=is_read_in_a_loss),
            MissingAttribute(f"{_LOSS}.reduce", ":reduce", when=is_read_in_a_loss),
        ),
        errors=(r"object has no attribute '(size_average|reduce)'",),
    ),
    Break(
        id="multilabel-reduction",
        kind=Kind.SILENT,
        since="1.0",
        summary="the multi-label soft margin loss averages over the classes even when told to sum",
        explanation="It was binary cross entropy, with a loss for each class. The mean is the same as it was.",
        before="F.multilabel_soft_margin_loss(scores, target, size_average=False)",
        after='F.binary_cross_entropy_with_logits(scores, target, reduction="sum")',
        rules=(
            Wrapped(f"{_F}.multilabel_soft_margin_loss", ":multilabel", when=is_not_averaged),
            PatchedMethod("torch.nn.MultiLabelSoftMarginLoss.forward", ":multilabel_layer", when=is_not_averaged),
        ),
        link="https://github.com/pytorch/pytorch/pull/9965",
    ),
)
