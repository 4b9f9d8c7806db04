"""Before type promotion, a float that met an integer tensor lost its fraction, and the result was an integer."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Operator
from torchcompat.catalog.torch._shorthand import CANNOT_CAST, calls, methods, operators

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def mixes_integers_with_a_float(site: "Site") -> bool:
    left, right = site.left, site.right
    return any(one.integer_tensor and other.builtin and other.floating for one, other in ((left, right), (right, left)))


def compares_with_a_fraction(site: "Site") -> bool:
    """Above zero, > and <= give the same with the fraction as without."""
    sign = type(getattr(site.node, "ops", [None])[0]).__name__
    is_immune = sign in ("Gt", "LtE") or site.spelling in ("gt", "le")
    bound = site.literal(site.inference.definition(site.operand_nodes[-1])) if site.operand_nodes else None
    return (
        site.left.integer_tensor and isinstance(bound, float) and not (bound.is_integer() or (is_immune and bound > 0))
    )


def has_float_bounds(site: "Site") -> bool:
    bounds = (*map(site.inference.of, site.operand_nodes[1:]), site.value("min"), site.value("max"))
    return site.left.integer_tensor and any(bound.floating for bound in bounds)


RECORDS = (
    Break(
        id="integer-promotion",
        kind=Kind.SILENT,
        since="1.3",
        summary="an integer tensor and a float give floats, where they gave integers",
        explanation=(
            "The float was cut to an integer first, so labels * 0.5 was all zeros and 100. * correct stayed an "
            "integer. Now the result is float, and the in-place forms raise."
        ),
        before="centre = size * 1.5",
        after="centre = size * int(1.5)",
        rules=(
            *operators("+ - * / // ** += -= *= /= //= **=", ":calculate", mixes_integers_with_a_float),
            *calls("add sub mul div pow", ":calculate", mixes_integers_with_a_float),
            *methods("add_ sub_ mul_ div_ pow_", ":calculate", mixes_integers_with_a_float),
        ),
        errors=(CANNOT_CAST, r"For integral input tensors, argument alpha must not be a floating point number"),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/22273",
    ),
    Break(
        id="comparison-promotion",
        kind=Kind.SILENT,
        since="1.3",
        summary="an integer tensor is compared with a float as it is, where the float lost its fraction",
        explanation="The float was cut to an integer first, so labels >= 0.5 held for zeros too.",
        before="dark = pixels < 127.5",
        after="dark = pixels < int(127.5)",
        rules=(
            *operators("< <= > >= == !=", ":compare", compares_with_a_fraction),
            *calls("lt le gt ge eq ne", ":compare", compares_with_a_fraction),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/27017",
    ),
    Break(
        id="power-promotion",
        kind=Kind.SILENT,
        since="1.6",
        summary="a power of an integer tensor and a float is float, where it was cut to an integer",
        explanation="torch 1.3 promoted the other operators, but a power kept the tensor's dtype up to 1.5.",
        before="side = area**0.5",
        after="side = (area.double() ** 0.5).long()",
        rules=(
            *operators("**", ":power", mixes_integers_with_a_float),
            *calls("pow", ":power", mixes_integers_with_a_float),
        ),
        written_from="1.3",
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/37098",
    ),
    Break(
        id="numpy-integer-divisor",
        kind=Kind.SILENT,
        since="1.5",
        summary="an integer tensor divided by a numpy integer was not truncated in torch 1.3 and 1.4",
        explanation="These two releases took numpy's integers for floats, while they truncated a division by an int.",
        before="share = counts / np.sum(sizes)",
        after="share = counts / float(np.sum(sizes))",
        rules=(
            *operators("/", ":divide_by_numpy", _conditions.only_in_a_run),
            *calls("div", ":divide_by_numpy", _conditions.only_in_a_run),
        ),
        written_from="1.3",
        depth=10,
    ),
    Break(
        id="remainder-promotion",
        kind=Kind.SILENT,
        since="1.8",
        summary="the remainder of an integer tensor by a float is float, where it was an integer",
        explanation="The float was cut to an integer first, so the result could serve as an index.",
        before="column = index % (width / 2)",
        after="column = index % int(width / 2)",
        rules=(
            *operators("% %=", ":take_remainder", mixes_integers_with_a_float),
            *calls("remainder fmod", ":take_remainder", mixes_integers_with_a_float),
            *methods("remainder_ fmod_", ":take_remainder", mixes_integers_with_a_float),
        ),
        errors=(CANNOT_CAST,),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/48668",
    ),
    Break(
        id="clamp-promotion",
        kind=Kind.SILENT,
        since="1.12",
        summary="clamping an integer tensor between floats gives floats, where it gave integers",
        explanation="The bounds were cut to integers first, so the result could serve as an index.",
        before="rows = rows.clamp(0, height - 1.0)",
        after="rows = rows.clamp(0, int(height - 1.0))",
        rules=calls("clamp clamp_min clamp_max", ":clamp", has_float_bounds),
        link="https://github.com/pytorch/pytorch/pull/77035",
    ),
    Break(
        id="clamp-in-place",
        kind=Kind.LOUD,
        since="1.12",
        summary="clamp_ on an integer tensor refuses float bounds",
        explanation="The bounds were cut to integers first. Detectors often clamp cell indices to a float grid size.",
        before="rows.clamp_(0, grid[3] - 1)",
        after="rows.clamp_(0, int(grid[3] - 1))",
        rules=calls("clamp_ clamp_min_ clamp_max_", ":clamp_in_place", has_float_bounds),
        errors=(CANNOT_CAST,),
    ),
    Break(
        id="array-plus-tensor",
        kind=Kind.LOUD,
        since="1.0",
        summary="numpy_array += tensor raises a TypeError",
        explanation=(
            "numpy hands the operation over to the tensor, which does not take an array. It is reported to have "
            "worked on 0.4.1. The tensor's values are used, without their gradient, and the left side stays the same "
            "array. torchcompat.tensors.to_numpy converts by hand."
        ),
        before="totals += correct",
        after="totals += correct.detach().cpu().numpy()",
        rules=tuple(
            Operator(symbol, ":update_array", when=lambda site: site.left.array and site.right.tensor)
            for symbol in ("+=", "-=", "*=", "/=")
        ),
        errors=(
            r"(add|mul)\(\): argument 'other' \(position 1\) must be Tensor, not numpy\.ndarray",
            r"rsub\(\) received an invalid combination of arguments - got \(Tensor, numpy\.ndarray\)",
            r"unsupported operand type\(s\) for [-+*]=: 'numpy\.ndarray' and 'Tensor'",
            r"Concatenation operation is not implemented for NumPy arrays",
        ),
        depth=30,
    ),
)
