"""Arrays of one item used as scalars, and `sum` of a generator."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.numpy._shorthand import ARRAYS, INDEXED
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Rename, Syntax, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def is_read_from_bytes(site: "Site") -> bool:
    """A field of a file's header, such as the width in a .flo file."""
    call = site.inference.definition(site.node)
    return isinstance(call, ast.Call) and site.names.public(call.func) in ("numpy.fromfile", "numpy.frombuffer")


def sums_a_generator(site: "Site") -> bool:
    return isinstance(site.inference.definition(site.argument("a", 0)), ast.GeneratorExp)


RECORDS = (
    Break(
        id="numpy-array-as-number",
        kind=Kind.LOUD,
        since="2.4",
        summary="an array of one item is no longer a number",
        explanation="`int`, `float`, `%d`, the functions of `math` and an assignment to one cell took any array of one "
        "item. Now it must have no dimensions.",
        before="width = int(np.fromfile(file, np.int32, count=1))",
        after="width = np.fromfile(file, np.int32, count=1).item()",
        rules=(
            Syntax("number", ":as_number", on=ARRAYS, when=is_read_from_bytes),
            Syntax("x[i]=a", ":assign_element", on=INDEXED, when=_conditions.only_in_a_run),
            *wrapped("numpy", "arange", ":with_numbers", when=_conditions.only_in_a_run),
        ),
        errors=(
            r"only 0-dimensional arrays can be converted to Python scalars",
            r"format: a real number is required, not numpy\.ndarray",
            r"setting an array element with a sequence\.(?!\s*The\s*requested)",
        ),
    ),
    Break(
        id="numpy-list-of-items",
        kind=Kind.LOUD,
        since="1.24",
        summary="a list that holds one-item arrays can no longer fill a row",
        explanation="In an assignment to a row or a slice, each array of one item in the list counted as a number.",
        before="boxes[i] = [x, y, scores[i : i + 1]]",
        after="boxes[i] = [x, y, scores[i : i + 1].item()]",
        rules=(Syntax("x[i]=a", ":assign_list", on=INDEXED, when=_conditions.only_in_a_run),),
        errors=(r"The requested array would exceed the maximum number of dimension",),
    ),
    Break(
        id="numpy-sum-generator",
        kind=Kind.LOUD,
        since="2.4",
        summary="`np.sum` refuses a generator",
        explanation="It handed a generator to Python's own `sum`, and ignored every other argument but `out`.",
        before="count = np.sum(p.numel() for p in model.parameters())",
        after="count = sum(p.numel() for p in model.parameters())",
        rules=(
            Wrapped(
                "numpy.sum",
                ":sum_generator",
                when=sums_a_generator,
                edit=Rename(
                    "builtins.sum", when=lambda site: site.call and not (site.call.args[1:] or site.call.keywords)
                ),
            ),
        ),
        errors=(r"Calling np\.sum\(generator\) is deprecated",),
    ),
)
