"""The error of an in-place edit, where no change of torch is to blame."""

from torchcompat.catalog.record import Break, Kind

RECORDS = (
    Break(
        id="inplace-edit",
        kind=Kind.EXPLAINED,
        since="0",
        summary="a tensor that `backward` needs was edited in place",
        explanation=(
            "An operation kept its input or result for the gradient, and `+=`, an assignment to an item, a method "
            "such as `mul_` or a layer with `inplace=True` then changed it. Which tensors are kept varies a little "
            "between releases. `torch.autograd.set_detect_anomaly(True)` shows the operation; edit a copy after it."
        ),
        before="y = x.sigmoid()\ny += 1",
        after="y = x.sigmoid()\ny = y + 1",
        errors=(r"needed for gradient computation has been modified by an inplace operation",),
    ),
)
