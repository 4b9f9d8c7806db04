"""Pooling."""

from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Wrapped

RECORDS = (
    Break(
        id="pool-small-input",
        kind=Kind.SILENT,  # today's code must keep the error, which is how it learns of a wrong size
        since="1.2",
        summary="pooling refuses an input that is smaller than its window",
        explanation=(
            "The output's size was rounded toward zero, so an input that fell short by less than a stride still gave "
            "one element, pooled from what there was. VGG on 28 by 28 images depends on it."
        ),
        before="F.max_pool2d(x, 2)",
        after="F.max_pool2d(x, min(2, x.size(-1)))",
        rules=tuple(
            rule
            for n in "12"
            for kind in ("max", "avg")
            for rule in (
                Wrapped(f"torch.nn.functional.{kind}_pool{n}d", f":{kind}_pool{n}d.call", when=only_in_a_run),
                PatchedMethod(
                    f"torch.nn.{kind.title()}Pool{n}d.forward", f":{kind}_pool{n}d.forward", when=only_in_a_run
                ),
            )
        ),
        errors=(r"Calculated output size: \(.*\)\. Output size is too small", r"Invalid computed output size"),
    ),
)
