"""Masks as torch 1.1 had them: uint8 tensors of zeros and ones, with a number's arithmetic."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Syntax, Wrapped
from torchcompat.catalog.torch._shorthand import calls, methods, operators
from torchcompat.source.scopes import index_of

if TYPE_CHECKING:
    from torchcompat.source.site import Site

# What refuses a bool tensor, or does something else with it than with numbers.
_ON_NUMBERS = """
    abs addbmm addcmul addmm addmv addr baddbmm bincount bmm clamp clamp_max clamp_min dot fmod index_add kthvalue
    matmul median mm mv pow relu remainder scatter_add trace
"""
_ON_NUMBERS_IN_PLACE = """
    abs_ addbmm_ addcmul_ addmm_ addmv_ addr_ baddbmm_ clamp_ clamp_max_ clamp_min_ fmod_ index_add_ pow_ put_ random_
    relu_ remainder_ scatter_add_
"""
# What would cut any other number to 0 or 1.
_STORING = "index_copy index_fill masked_fill masked_scatter scatter"
_STORING_IN_PLACE = "fill_ index_copy_ index_fill_ masked_fill_ masked_scatter_ scatter_"


def adds_masks(site: "Site") -> bool:
    is_sum = isinstance(getattr(site.node, "op", None), ast.Add) or site.spelling in ("add", "add_")
    return is_sum and site.left.mask and site.right.mask and not _is_only_tested(site.at(site.call or site.node))


def _is_only_tested(total: "Site") -> bool:
    """Whether a sum is only compared with zero, for which "or" does as well."""
    user = total.parent
    if isinstance(user, ast.BinOp) and isinstance(user.op, ast.Add):
        return _is_only_tested(total.at(user))
    if isinstance(user, ast.Assign) and isinstance(user.targets[0], ast.Name):
        names = total.names.spelled(user.targets[0].id)
        reads = [name for name in names if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Load)]
        uses = [total.at(name) for name in reads if total.scopes.binding(name) is user.targets[0]]
        return bool(uses) and all(map(_is_compared_with_zero, uses))
    return _is_compared_with_zero(total)


def _is_compared_with_zero(value: "Site") -> bool:
    user = value.parent
    if isinstance(user, ast.Attribute):
        return user.attr in ("gt", "ne", "eq") and value.at(user).constant("other", 0) == 0
    return isinstance(user, ast.Compare) and value.literal(user.comparators[0]) == 0


def has_a_mask(site: "Site") -> bool:
    return any(site.inference.of(operand).mask for operand in site.operand_nodes[:2])


def is_of_a_mask(site: "Site") -> bool:
    return site.left.mask


def is_of_bytes(site: "Site") -> bool:
    return site.left.byte


def has_a_byte_mask(site: "Site") -> bool:
    return site.right.byte or site.value("mask").byte


def is_indexed_by_bytes(site: "Site") -> bool:
    return site.inference.of(index_of(site.parent)).byte and not site.operand.array


RECORDS = (
    Break(
        id="mask-arithmetic",
        kind=Kind.SILENT,
        since="1.2",
        summary="comparisons give bool, so adding two masks is 'or' and no longer counts",
        explanation=(
            "A comparison gave a uint8 tensor of zeros and ones. It gives bool now, so a + b is never 2, and an "
            "overlap computed as (a + b) == 2 is empty. Masks that leave torch through numpy(), tolist() or item() "
            "are bool too, a number that is stored in one becomes 1, and functions such as median and mm refuse one. "
            "Under the shim a mask stays bool until it is used as a number."
        ),
        before="overlap = ((guess + truth) == 2).sum()",
        after="overlap = ((guess.byte() + truth.byte()) == 2).sum()",
        rules=(
            *operators("+ / // % **", ":count", adds_masks),
            *operators("+= /= //= %= **=", ":count_in_place", adds_masks),
            *operators("* & | ^", ":combine", adds_masks),
            *operators("*= &= |= ^=", ":combine_in_place", adds_masks),
            *calls("add div", ":count", adds_masks),
            *methods("add_ div_", ":count_in_place", adds_masks),
            *calls("mul", ":combine", adds_masks),
            *methods("mul_", ":combine_in_place", adds_masks),
            *methods("item tolist numpy", ":read_out", adds_masks),
            *wrapped("numpy", "array asarray", "torchcompat.legacy.numpy.tensors:mask_as_bytes", when=adds_masks),
            *operators("< <= > >= == !=", ":compare", adds_masks),
            *calls("lt le gt ge eq ne", ":compare", adds_masks),
            *calls(_ON_NUMBERS, ":count", is_of_a_mask),
            *methods(_ON_NUMBERS_IN_PLACE, ":count_in_place", is_of_a_mask),
            *calls(_STORING, ":store", adds_masks),
            *methods("new new_full new_tensor", ":store", adds_masks),
            *methods(_STORING_IN_PLACE, ":store_in_place", adds_masks),
            *methods("type_as", ":cast_like", adds_masks),
            Wrapped("torch.full_like", ":store", when=adds_masks),
            Syntax("x[mask]=", ":Storing", when=_conditions.only_in_a_run),
            Syntax("LongTensor()", ":construct", on=("builtins.type",), when=_conditions.only_in_a_run),
        ),
        errors=(
            r"result type \w+ can't be cast to the desired output type [Bb]ool",
            r"Expected object of scalar type Bool but got scalar type Byte",
            r"_th_(add)?mm\w* not supported on CPUType for Bool",
            r"\"(abs|div|addmm|bincount|dot|kthvalue|median|trace|pow|clamp|fmod)\w*\" not implemented for 'Bool'",
        ),
        link="https://github.com/pytorch/pytorch/pull/21113",
    ),
    Break(
        id="mask-subtraction",
        kind=Kind.LOUD,
        since="1.2",
        summary="1 - mask and mask - mask are refused, now that masks are bool",
        explanation="A comparison gave a uint8 tensor, and 1 - mask was the usual way to invert it.",
        before="keep = 1 - (tokens == PAD)",
        after="keep = ~(tokens == PAD)",
        rules=(
            *operators("- neg", ":subtract", has_a_mask),
            *operators("-=", ":subtract_in_place", has_a_mask),
            *calls("sub neg", ":subtract", has_a_mask),
            *methods("sub_ neg_", ":subtract_in_place", has_a_mask),
        ),
        errors=(
            r"(Subtraction|Negation), the `-` operator, (with|on) (a|two) bool tensors? is not supported",
            r"\"neg_(cpu|cuda)\" not implemented for 'Bool'",
        ),
        until="1.3",  # for Python's own True and False
    ),
    Break(
        id="mask-ranking",
        kind=Kind.LOUD,
        since="1.2",
        summary="argmax, argmin and topk refuse a mask",
        explanation="A comparison gave a uint8 tensor, whose argmax finds a position where the comparison holds.",
        before="end = (tokens == EOS).argmax(1)",
        after="end = (tokens == EOS).byte().argmax(1)",
        rules=calls("argmax argmin topk", ":rank", is_of_a_mask),
        errors=(
            r"\"(argmax|argmin|topk)_\w+\" not implemented for 'Bool'",
            r"(argmax\(\):|argmin\(\):|topk) does not support bool",
        ),
        until="1.3",  # for argmax and argmin
    ),
    Break(
        id="byte-invert",
        kind=Kind.SILENT,
        since="1.2",
        summary="~ on a uint8 mask gives 254 and 255, both true, in place of 0 and 1",
        explanation="On a uint8 tensor ~x meant 1 - x. It flips all eight bits now, so the result selects everything.",
        before="visible = ~padding.byte()",
        after="visible = ~padding.bool()",
        rules=operators("~", ":invert", is_of_bytes),
    ),
    Break(
        id="byte-mask",
        kind=Kind.LOUD,
        since="2.1",
        summary="x[mask] = 0, masked_fill, masked_select and masked_scatter refuse uint8 masks",
        explanation="uint8 was the only type of mask. These functions now take bool alone.",
        before="scores.masked_fill(future.byte(), -1e9)",
        after="scores.masked_fill(future.bool(), -1e9)",
        rules=(
            *calls("masked_fill masked_select masked_scatter", ":select_with_bytes", has_a_byte_mask),
            *methods("masked_fill_ masked_scatter_", ":select_with_bytes", has_a_byte_mask),
            *methods("index_put_", ":put_with_bytes", has_a_byte_mask),
            Syntax("x[mask]=", ":ByBytes", when=is_indexed_by_bytes),
        ),
        errors=(r"masked_\w+ only supports boolean masks", r"masked_select: expected BoolTensor for mask"),
    ),
)
