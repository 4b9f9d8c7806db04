"""What was a float or a Python number in torch 0.x, and so never truncated."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute, Wrapped
from torchcompat.catalog.torch._shorthand import calls, methods, operators

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_TRUNCATING = ("integer-division", "integer-promotion")


def leaves_the_dtype_open(site: "Site") -> bool:
    has_float = any(site.inference.of(argument).floating for argument in site.operand_nodes)
    is_open = site.call is not None and not site.passes("dtype", "out") and not has_float
    return is_open and site.chained not in _conditions._CASTS


def works_on_a_count(site: "Site") -> bool:
    sides = (site.left, site.right)
    is_fractional = isinstance(getattr(site.node, "op", None), ast.Div) or any(side.floating for side in sides)
    return is_fractional and any(side.integer_tensor and not side.rank and not side.multi_element for side in sides)


def works_on_a_range(site: "Site") -> bool:
    """Every step from the range on must be found, or `fix` would lose its mark and then truncate it."""
    ranges = site.inference.computed_from("torch.arange")
    values = (site.inference.of(node) for node in (site.operand_nodes if ranges else ()) if node in ranges)
    return any(not (value.builtin or value.floating or value.array) for value in values)


RECORDS = (
    Break(
        id="reduction-number",
        kind=Kind.SILENT,
        since="0.4",
        summary="a sum or an element of an integer tensor is a tensor, where it was a Python number",
        explanation=(
            "Up to torch 0.3, sum(), max() and an element of a 1-D tensor were Python numbers, so correct / total was "
            "a fraction and a byte did not overflow. This shim is for code that may also be later: they stay tensors, "
            "but operators treat them as those numbers. For real numbers see element-number."
        ),
        before="accuracy = (guess == truth).sum() / len(truth)",
        after="accuracy = (guess == truth).sum().item() / len(truth)",
        rules=(
            *operators("+ - * % **", ":calculate", works_on_a_count),
            *operators("+= -= *= %= **=", ":calculate_in_place", works_on_a_count),
            *operators("/", ":divide", works_on_a_count),
            *operators("/=", ":divide_in_place", works_on_a_count),
            *operators("//", ":floor_divide", works_on_a_count),
            *operators("//=", ":floor_divide_in_place", works_on_a_count),
            MissingAttribute("torch.Tensor.__round__", ":rounded", when=_conditions.only_in_a_run),
        ),
        errors=(r"type Tensor doesn't define __round__ method",),
        depth=-20,
        guards=_TRUNCATING,
        reads_version=True,
    ),
    Break(
        id="arange-float",
        kind=Kind.SILENT,
        since="0.4.1",
        summary="torch.arange of integers is an integer tensor, where it was float",
        explanation="Up to torch 0.4.0 the result had the default float type, whatever the arguments.",
        before="position = torch.arange(0, length)",
        after="position = torch.arange(0, length, dtype=torch.float)",
        rules=(Wrapped("torch.arange", ":float_range", when=leaves_the_dtype_open),),
        errors=(r"mean\(\): (could not infer output|input) dtype", r"Can only calculate the mean of floating types"),
        needs_proof=True,
    ),
    Break(
        id="arange-fraction",
        kind=Kind.SILENT,
        since="0.4.1",
        summary="a fraction of torch.arange must not be truncated, since the range may have been float",
        explanation=(
            "arange gave floats up to torch 0.4.0 and integers from 0.4.1. For code that may be from either side the "
            "range stays an integer tensor that can index, and becomes float where it is divided or meets a float."
        ),
        before="angles = torch.arange(0, width) / width",
        after="angles = torch.arange(0, width, dtype=torch.float) / width",
        rules=(
            Wrapped("torch.arange", ":marked_range", when=leaves_the_dtype_open),
            *operators("/", ":divide_range", works_on_a_range),
            *operators("/=", ":divide_range_in_place", works_on_a_range),
            *operators("+ - * // % ** neg", ":use_range", works_on_a_range),
            *operators("+= -= *= //= %= **=", ":use_range_in_place", works_on_a_range),
            *calls("div", ":divide_range", works_on_a_range),
            *methods("div_", ":divide_range_in_place", works_on_a_range),
            *calls("add sub mul pow", ":use_range", works_on_a_range),
            *methods("add_ sub_ mul_ pow_", ":use_range_in_place", works_on_a_range),
            *methods("clone contiguous cpu cuda expand expand_as repeat t view", ":pass_mark_on", works_on_a_range),
            *methods("reshape unsqueeze", ":pass_mark_on", works_on_a_range),
            *methods("long to type type_as", ":cast_range", works_on_a_range),
        ),
        errors=(r"(exp|sin|cos|log|sqrt)\w*\W* not implemented for '(torch\.)?Long",),
        measured=False,
        depth=-10,
        guards=_TRUNCATING,
    ),
)
