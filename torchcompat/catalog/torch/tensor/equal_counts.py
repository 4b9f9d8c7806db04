"""Operands with equally many elements, in shapes that do not broadcast."""

from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Syntax
from torchcompat.catalog.torch._shorthand import calls, methods, operators

_POINTWISE = "add addcdiv addcmul div eq ge gt le lt mul ne pow sub"

RECORDS = (
    Break(
        id="equal-counts",
        kind=Kind.SILENT,  # later code must keep the error, which is how it learns of a wrong shape
        since="0.4",
        summary="pointwise operations and copies need shapes that broadcast, and not just as many elements",
        explanation="Up to torch 0.3 such operands were read as flat lists, and the result had the first one's shape.",
        before="weight.copy_(values.view(-1))",
        after="weight.copy_(values.view_as(weight))",
        rules=(
            *operators("+ - * / += -= *= /= == != < <= > >= & |", ":pair", only_in_a_run),
            *calls(f"{_POINTWISE} max min", ":pair", only_in_a_run),
            *methods("copy_ " + " ".join(f"{name}_" for name in _POINTWISE.split()), ":pair", only_in_a_run),
            *(Syntax(form, ":Pairing", when=only_in_a_run) for form in ("x[i]", "x[i, j]", "x[mask]=")),
        ),
        errors=(
            r"The (expanded )?size of (the )?tensor (a )?\(\d+\) must match the (existing )?size",
            r"output with shape \[.*\] doesn't match the broadcast shape",
        ),
        signs=("Variable",),
        depth=30,
        suits_ports=True,
    ),
)
