"""Division that truncates toward zero: `/` on integers up to torch 1.5, and `//` on anything up to 1.12."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.torch._shorthand import CANNOT_CAST, calls, methods, operators

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def divides_integers(site: "Site") -> bool:
    """An index is divided by a size, so a divisor that is not visibly a float counts as whole."""
    left, right = site.left, site.right
    is_whole = right.integer or not (right.floating or right.tensor or right.array)
    return left.integer_tensor and is_whole and not site.passes("rounding_mode")


def divides_a_difference(site: "Site") -> bool:
    """Rounding down differs only below zero."""
    dividend = site.inference.definition(next(iter(site.operand_nodes), None))
    return site.left.tensor and isinstance(getattr(dividend, "op", None), (ast.Sub, ast.USub))


RECORDS = (
    Break(
        id="integer-division",
        kind=Kind.SILENT,
        since="1.6",
        summary="/ on integer tensors is true division, where it truncated",
        explanation=(
            "Dividing integer tensors gave integers, rounded toward zero; beam search and detectors use that to turn a "
            "flat index into a row. torch 1.6 raises, and later releases give floats."
        ),
        before="rows = flat / width",
        after='rows = torch.div(flat, width, rounding_mode="trunc")',
        rules=(
            *operators("/", ":slash", divides_integers),
            *operators("/=", ":slash_in_place", divides_integers),
            *calls("div", ":divide", divides_integers),
            *methods("div_", ":divide_in_place", divides_integers),
        ),
        errors=(
            r"Integer division of tensors using div or / is no longer supported",
            r"tensors used as indices must be long, (int, )?byte or bool tensors",
            CANNOT_CAST,
        ),
        depth=20,
        link="https://github.com/pytorch/pytorch/pull/42907",
    ),
    Break(
        id="floor-division",
        kind=Kind.SILENT,
        since="1.13",
        summary="// on tensors rounds down, where it rounded toward zero",
        explanation="-7 // 2 on tensors was -3, unlike in Python. It is -4 now. Positive integers are not affected.",
        before="cells = offsets // stride",
        after='cells = torch.div(offsets, stride, rounding_mode="trunc")',
        rules=(
            *operators("//", ":floor_divide", divides_a_difference),
            *operators("//=", ":floor_divide_in_place", divides_a_difference),
            *calls("floor_divide", ":floor_divide", divides_a_difference),
            *methods("floor_divide_", ":floor_divide_in_place", divides_a_difference),
        ),
        warnings=(r"(__floordiv__|floor_divide) is deprecated",),
        depth=20,
        link="https://github.com/pytorch/pytorch/pull/78411",
    ),
)
