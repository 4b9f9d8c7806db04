"""`unique` on the CPU, which gave its values in the order of a hash set."""

from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.torch._shorthand import changed

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def leaves_the_order_open(site: "Site") -> bool:
    return site.lacks("sorted") and site.lacks("dim") and len(site.operand_nodes) == 1


RECORDS = (
    Break(
        id="unique-order",
        kind=Kind.SILENT,
        since="1.1",
        summary="unique sorts its values, where the CPU gave them in the order of a hash set",
        explanation=(
            "The default was sorted=False. A GPU sorted anyway, and is left alone. Later code counts on the sorted "
            "order, so the shim is only on where the version is certain."
        ),
        before="classes = torch.unique(labels)",
        after="classes = torch.unique(labels)  # the same values, sorted",
        rules=changed("unique", ":unique", leaves_the_order_open),
        errors=(r"_unique2\(\): argument 'return_counts' must be bool",),
        needs_proof=True,
        link="https://github.com/pytorch/pytorch/pull/15379",
    ),
)
