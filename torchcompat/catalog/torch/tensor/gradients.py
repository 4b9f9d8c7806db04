"""Keeping and copying a tensor's `grad`."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod
from torchcompat.catalog.torch._shorthand import methods

RECORDS = (
    Break(
        id="retain-grad",
        kind=Kind.LOUD,
        since="1.5",
        summary="retain_grad raises for a tensor that needs no gradient",
        explanation="It did nothing, so a forward method that calls it also ran under no_grad.",
        before="features.retain_grad()",
        after="if features.requires_grad:\n    features.retain_grad()",
        rules=methods("retain_grad", ":retain_if_any", _conditions.only_in_a_run),
        errors=(r"can't retain_grad on Tensor that has requires_grad=False",),
    ),
    Break(
        id="deepcopy-gradient",
        kind=Kind.SILENT,
        since="1.8",
        summary="deepcopy of a tensor copies its gradient too",
        explanation=(
            "The copy had none, so its first backward pass started from zero. Now it adds to the original's gradient. "
            "A Parameter is copied as before."
        ),
        before="trial = copy.deepcopy(image)",
        after="trial = copy.deepcopy(image)\ntrial.grad = None",
        rules=(PatchedMethod("torch.Tensor.__deepcopy__", ":copy_without_gradient", when=_conditions.only_in_a_run),),
        link="https://github.com/pytorch/pytorch/pull/50663",
    ),
)
