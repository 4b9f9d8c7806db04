"""Edits such as ``t -= t[:, :1]``, whose right side is a part of the left that is broadcast over it."""

import ast
from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Rule, When
from torchcompat.catalog.torch._shorthand import methods, operators

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def _by_own_part(is_column: bool) -> When:
    def condition(site: "Site") -> bool:
        target, part, *_ = (*site.operand_nodes, None, None)
        if not (target and isinstance(part, ast.Subscript) and site.left.tensor):
            return False
        first = next(iter(getattr(part.slice, "elts", None) or getattr(part.slice, "dims", ())), None)
        is_own = ast.dump(part.value) == ast.dump(target).replace("Store()", "Load()")
        return is_own and isinstance(first, ast.Slice) == is_column

    return condition


def _edits(use: str, when: When) -> Tuple[Rule, ...]:
    return (*operators("+= -= *= /=", use, when), *methods("add_ div_ mul_ sub_", use, when))


RECORDS = (
    Break(
        id="own-row-edit",
        kind=Kind.LOUD,
        since="1.3",
        summary="t /= t[0, 0] and t -= t[0] are refused, because the two sides share memory",
        explanation=(
            "The CPU went through the elements in order, so those after the right side met its new value. With the "
            "last element or row, as in H /= H[2, 2], that is what was meant. With any other it is a mistake, from "
            "which the old numbers came. Where threads raced, as on a GPU, the shim uses the value from before, and "
            "warns."
        ),
        before="x /= x[0, 0]",
        after="x /= x[0, 0].clone()  # what was meant",
        rules=_edits(":edit_by_row", _by_own_part(is_column=False)),
        errors=(r"some elements of the input tensor and the written-to tensor refer to a single memory location",),
        depth=50,
    ),
    Break(
        id="own-column-edit",
        kind=Kind.SILENT,
        since="2.16",
        summary="t -= t[:, :1] reads the column before it is edited, where most of a row met its new value",
        explanation=(
            "The result was never defined. The CPU went through each row in order, so a short row had its first "
            "element set to zero and the rest left alone. Where threads raced, as on a GPU, the shim uses the value "
            "from before, and warns."
        ),
        before="x -= x[:, :1]",
        after="x -= x[:, :1].clone()  # what was meant",
        rules=_edits(":edit_by_column", _by_own_part(is_column=True)),
        depth=50,
    ),
)
