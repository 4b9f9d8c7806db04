"""Division, masks and type promotion.

The order matters: a mask becomes uint8, then a float beside it loses its fraction, and then the division truncates.
"""

from typing import Tuple

from torchcompat.catalog import dtypes
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Method, Operator, Rule, When, Wrapped

_MASKS = "torchcompat.legacy.masks"
_PROMOTION = "torchcompat.legacy.promotion"
_DIVISION = "torchcompat.legacy.division"
_CANNOT_CAST = (
    r"result type (Float|Double) can't be cast to the desired output type (Long|Int|Short|Char|Byte|long|int)"
)


def _calls(names: str, use: str, when: When) -> Tuple[Rule, ...]:
    """Each as a function of `torch` and as a method."""
    return tuple(
        rule
        for name in names.split()
        for rule in (Wrapped(f"torch.{name}", use, when=when), *_methods(name, use, when))
    )


def _methods(names: str, use: str, when: When) -> Tuple[Rule, ...]:
    return tuple(Method(f"torch.Tensor.{name}", use, when=when) for name in names.split())


def _operators(signs: str, use: str, when: When) -> Tuple[Rule, ...]:
    return tuple(Operator(sign, use, when=when) for sign in signs.split())


RECORDS = (
    Break(
        id="mask-arithmetic",
        kind=Kind.SILENT,
        library="torch",
        since="1.2",
        summary="comparisons give bool, so adding two masks is 'or' and no longer counts",
        explanation=(
            "A comparison gave a uint8 tensor of zeros and ones. It gives bool now, so a + b is never 2, and an "
            "overlap computed as (a + b) == 2 is empty. Masks that leave torch through numpy(), tolist() or item() "
            "are bool too."
        ),
        before="overlap = ((guess + truth) == 2).sum()",
        after="overlap = ((guess.byte() + truth.byte()) == 2).sum()",
        rules=(
            *_operators("+ / // % **", f"{_MASKS}:count", dtypes.adds_masks),
            *_operators("+= /= //= %= **=", f"{_MASKS}:count_in_place", dtypes.adds_masks),
            *_operators("* & | ^", f"{_MASKS}:combine", dtypes.adds_masks),
            *_operators("*= &= |= ^=", f"{_MASKS}:combine_in_place", dtypes.adds_masks),
            *_calls("add div", f"{_MASKS}:count", dtypes.adds_masks),
            *_methods("add_ div_", f"{_MASKS}:count_in_place", dtypes.adds_masks),
            *_calls("mul", f"{_MASKS}:combine", dtypes.adds_masks),
            *_methods("mul_", f"{_MASKS}:combine_in_place", dtypes.adds_masks),
            *_methods("item tolist numpy", f"{_MASKS}:read_out", dtypes.adds_masks),
        ),
        errors=(
            r"result type \w+ can't be cast to the desired output type [Bb]ool",
            r"Expected object of scalar type Bool but got scalar type Byte",
            r"\"div_cpu\" not implemented for 'Bool'",
        ),
    ),
    Break(
        id="mask-subtraction",
        kind=Kind.LOUD,
        library="torch",
        since="1.2",
        summary="1 - mask and mask - mask are refused, now that masks are bool",
        explanation="A comparison gave a uint8 tensor, and 1 - mask was the usual way to invert it.",
        before="keep = 1 - (tokens == PAD)",
        after="keep = ~(tokens == PAD)",
        rules=(
            *_operators("- neg", f"{_MASKS}:subtract", dtypes.has_a_mask),
            *_operators("-=", f"{_MASKS}:subtract_in_place", dtypes.has_a_mask),
            *_calls("sub neg", f"{_MASKS}:subtract", dtypes.has_a_mask),
            *_methods("sub_ neg_", f"{_MASKS}:subtract_in_place", dtypes.has_a_mask),
        ),
        errors=(
            r"(Subtraction|Negation), the `-` operator, (with|on) (a|two) bool tensors? is not supported",
            r"\"neg_(cpu|cuda)\" not implemented for 'Bool'",
        ),
    ),
    Break(
        id="mask-ranking",
        kind=Kind.LOUD,
        library="torch",
        since="1.2",
        summary="argmax, argmin and topk refuse a mask",
        explanation="A comparison gave a uint8 tensor, whose argmax finds a position where the comparison holds.",
        before="end = (tokens == EOS).argmax(1)",
        after="end = (tokens == EOS).byte().argmax(1)",
        rules=_calls("argmax argmin topk", f"{_MASKS}:rank", dtypes.is_of_a_mask),
        errors=(
            r"\"(argmax|argmin|topk)_\w+\" not implemented for 'Bool'",
            r"(argmax\(\):|argmin\(\):|topk) does not support bool",
        ),
    ),
    Break(
        id="byte-invert",
        kind=Kind.SILENT,
        library="torch",
        since="1.2",
        summary="~ on a uint8 mask gives 254 and 255, both true, in place of 0 and 1",
        explanation="On a uint8 tensor ~x meant 1 - x. It flips all eight bits now, so the result selects everything.",
        before="visible = ~padding.byte()",
        after="visible = ~padding.bool()",
        rules=_operators("~", f"{_MASKS}:invert", dtypes.is_of_bytes),
    ),
    Break(
        id="byte-mask",
        kind=Kind.LOUD,
        library="torch",
        since="2.1",
        summary="masked_fill, masked_select and masked_scatter refuse uint8 masks",
        explanation="uint8 was the only type of mask. These functions now take bool alone.",
        before="scores.masked_fill(future.byte(), -1e9)",
        after="scores.masked_fill(future.bool(), -1e9)",
        rules=(
            *_calls("masked_fill masked_select masked_scatter", f"{_MASKS}:select_with_bytes", dtypes.has_a_byte_mask),
            *_methods("masked_fill_ masked_scatter_", f"{_MASKS}:select_with_bytes", dtypes.has_a_byte_mask),
        ),
        errors=(r"masked_\w+ only supports boolean masks", r"masked_select: expected BoolTensor for mask"),
    ),
    Break(
        id="integer-promotion",
        kind=Kind.SILENT,
        library="torch",
        since="1.3",
        summary="an integer tensor and a float give floats, where they gave integers",
        explanation=(
            "The float was cut to an integer first, so labels * 0.5 was all zeros and 100. * correct stayed an "
            "integer. Now the result is float, and the in-place forms raise."
        ),
        before="centre = size * 1.5",
        after="centre = size * int(1.5)",
        rules=(
            *_operators(
                "+ - * / // ** += -= *= /= //= **=", f"{_PROMOTION}:calculate", dtypes.mixes_integers_with_a_float
            ),
            *_calls("add sub mul div pow", f"{_PROMOTION}:calculate", dtypes.mixes_integers_with_a_float),
            *_methods("add_ sub_ mul_ div_ pow_", f"{_PROMOTION}:calculate", dtypes.mixes_integers_with_a_float),
        ),
        errors=(_CANNOT_CAST, r"For integral input tensors, argument alpha must not be a floating point number"),
    ),
    Break(
        id="remainder-promotion",
        kind=Kind.SILENT,
        library="torch",
        since="1.8",
        summary="the remainder of an integer tensor by a float is float, where it was an integer",
        explanation="The float was cut to an integer first, so the result could serve as an index.",
        before="column = index % (width / 2)",
        after="column = index % int(width / 2)",
        rules=(
            *_operators("% %=", f"{_PROMOTION}:take_remainder", dtypes.mixes_integers_with_a_float),
            *_calls("remainder fmod", f"{_PROMOTION}:take_remainder", dtypes.mixes_integers_with_a_float),
            *_methods("remainder_ fmod_", f"{_PROMOTION}:take_remainder", dtypes.mixes_integers_with_a_float),
        ),
        errors=(_CANNOT_CAST,),
    ),
    Break(
        id="clamp-promotion",
        kind=Kind.SILENT,
        library="torch",
        since="1.12",
        summary="clamping an integer tensor between floats gives floats, where it gave integers",
        explanation="The bounds were cut to integers first, so the result could serve as an index.",
        before="rows = rows.clamp(0, height - 1.0)",
        after="rows = rows.clamp(0, int(height - 1.0))",
        rules=_calls("clamp clamp_min clamp_max", f"{_PROMOTION}:clamp", dtypes.has_float_bounds),
    ),
    Break(
        id="clamp-in-place",
        kind=Kind.LOUD,
        library="torch",
        since="1.12",
        summary="clamp_ on an integer tensor refuses float bounds",
        explanation="The bounds were cut to integers first. Detectors often clamp cell indices to a float grid size.",
        before="rows.clamp_(0, grid[3] - 1)",
        after="rows.clamp_(0, int(grid[3] - 1))",
        rules=_calls("clamp_ clamp_min_ clamp_max_", f"{_PROMOTION}:clamp_in_place", dtypes.has_float_bounds),
        errors=(_CANNOT_CAST,),
    ),
    Break(
        id="integer-division",
        kind=Kind.SILENT,
        library="torch",
        since="1.6",
        summary="/ on integer tensors is true division, where it truncated",
        explanation=(
            "Dividing integer tensors gave integers, rounded toward zero; beam search and detectors use that to turn a "
            "flat index into a row. torch 1.6 raises, and later releases give floats."
        ),
        before="rows = flat / width",
        after='rows = torch.div(flat, width, rounding_mode="trunc")',
        rules=(
            *_operators("/", f"{_DIVISION}:slash", dtypes.divides_integers),
            *_operators("/=", f"{_DIVISION}:slash_in_place", dtypes.divides_integers),
            *_calls("div", f"{_DIVISION}:divide", dtypes.divides_integers),
            *_methods("div_", f"{_DIVISION}:divide_in_place", dtypes.divides_integers),
        ),
        errors=(
            r"Integer division of tensors using div or / is no longer supported",
            r"tensors used as indices must be long, (int, )?byte or bool tensors",
            _CANNOT_CAST,
        ),
    ),
    Break(
        id="floor-division",
        kind=Kind.SILENT,
        library="torch",
        since="1.13",
        summary="// on tensors rounds down, where it rounded toward zero",
        explanation="-7 // 2 on tensors was -3, unlike in Python. It is -4 now. Positive integers are not affected.",
        before="cells = offsets // stride",
        after='cells = torch.div(offsets, stride, rounding_mode="trunc")',
        rules=(
            *_operators("//", f"{_DIVISION}:floor_divide", dtypes.divides_a_difference),
            *_operators("//=", f"{_DIVISION}:floor_divide_in_place", dtypes.divides_a_difference),
            *_calls("floor_divide", f"{_DIVISION}:floor_divide", dtypes.divides_a_difference),
            *_methods("floor_divide_", f"{_DIVISION}:floor_divide_in_place", dtypes.divides_a_difference),
        ),
    ),
)
