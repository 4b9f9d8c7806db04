"""Pooling."""

from typing import TYPE_CHECKING

from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import AddArgument, PatchedMethod, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def averages_over_padding(site: "Site") -> bool:
    return bool(site.argument("padding", 3)) and site.constant("padding", 3) != 0 and site.lacks("count_include_pad", 5)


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
    Break(
        id="average-padding",
        kind=Kind.SILENT,
        since="0.4.1",
        written_from="0.3",
        summary="`F.avg_pool2d` and `F.avg_pool3d` count the padding's zeros, which torch 0.3 and 0.4.0 left out",
        explanation="Their default was the opposite of what the docs said. The layers always counted the padding.",
        before="F.avg_pool2d(images, 3, 1, 1)",
        after="F.avg_pool2d(images, 3, 1, 1, count_include_pad=False)",
        rules=tuple(
            Wrapped(
                f"torch.nn.functional.avg_pool{n}d",
                ":average_without_padding",
                when=averages_over_padding,
                edit=AddArgument("count_include_pad=False"),
            )
            for n in "23"
        ),
        depth=-1,
    ),
)
