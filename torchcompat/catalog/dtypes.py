"""The `when` of the rules for operators and tensor methods, whose meaning hangs on dtype and layout."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import patterns

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_WIDE_RANGE = 2**28
_CASTS = ("float", "long", "double", "int")
_COPYING = ("sum", "mean", "clone", "tolist", "item", "nonzero", "any", "all")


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


def mixes_integers_with_a_float(site: "Site") -> bool:
    left, right = site.left, site.right
    return any(one.integer_tensor and other.plain and other.floating for one, other in ((left, right), (right, left)))


def has_float_bounds(site: "Site") -> bool:
    bounds = (*map(site.inference.of, site.operand_nodes[1:]), site.value("min"), site.value("max"))
    return site.left.integer_tensor and any(bound.floating for bound in bounds)


def divides_integers(site: "Site") -> bool:
    """An index is divided by a size, so a divisor that is not visibly a float counts as whole."""
    left, right = site.left, site.right
    is_whole = right.integer or not (right.floating or right.tensor or right.array)
    return left.integer_tensor and is_whole and not site.passes("rounding_mode")


def divides_a_difference(site: "Site") -> bool:
    """Rounding down differs only below zero."""
    dividend = site.inference.definition(next(iter(site.operand_nodes), None))
    return site.left.tensor and isinstance(getattr(dividend, "op", None), (ast.Sub, ast.USub))


def fills_with_an_integer(site: "Site") -> bool:
    fill = site.constant("fill_value", 1)
    return isinstance(fill, int) and site.lacks("dtype") and site.lacks("out") and site.chained not in _CASTS


def indexes_a_scalar(site: "Site") -> bool:
    if site.subject.rank is not None:
        return site.subject.rank == 0
    is_data = isinstance(site.node, ast.Attribute) and site.node.attr == "data"
    is_plural = site.subject.many or site.mentions(site.node, "losses", "errors", "costs", "map", "per_")
    return is_data and site.mentions(site.node, "loss", "err", "cost") and not is_plural and site.file_imports("torch")


def is_data_of_scalar(site: "Site") -> bool:
    """Whether `.item()` can stand for this ``.data[0]``: a tensor would be needed for a further method."""
    user = site.scopes.parents.get(site.parent) if site.parent else None
    return site.spelling == "data" and isinstance(site.node, ast.Attribute) and not isinstance(user, ast.Attribute)


def views_a_transpose(site: "Site") -> bool:
    """A plain transpose could never be flattened; what was computed from one could."""
    is_flattened = site.call is not None and len(site.call.args) == 1 and site.constant("", 0) == -1
    return is_flattened and site.receiver.strided and site.receiver.made_by not in (".t", ".transpose", ".permute")


def is_only_read(site: "Site") -> bool:
    """Whether nothing can be written through this view, so that a copy does as well."""
    if not site.call or site.mentions(site.argument("", 0), "torch", "dtype"):
        return False
    # A cast may give the same tensor back, so what follows it decides.
    return (site.at(site.scopes.parents[site.call]) if site.chained in _CASTS else site).chained in _COPYING


def edits_its_rows(site: "Site") -> bool:
    statement = site.parent
    if not (site.subject.tensor and isinstance(statement, (ast.For, ast.Assign))):
        return False
    rows = set(ast.walk(statement.target if isinstance(statement, ast.For) else statement.targets[0]))
    edits = (*site.scopes.nodes(ast.AugAssign), *site.scopes.nodes(ast.Call))
    targets = (patterns.written(site.at(edit)) for edit in edits)
    is_edited = any(isinstance(target, ast.Name) and site.scopes.binding(target) in rows for target in targets)
    return is_edited and site.file_has("backward", "forward")


def unpacks_packed_as_pair(site: "Site") -> bool:
    parts = getattr(getattr(site.parent, "targets", [None])[0], "elts", [])
    return len(parts) == 2 and site.subject.made_by.endswith(
        (".pack_padded_sequence", ".pack_sequence", ".PackedSequence")
    )


def ranks_whole_numbers(site: "Site") -> bool:
    """Ties are the rule among masks and counts, and rare among floats."""
    gives_index = site.spelling.startswith("arg") or site.passes("dim") or site.right.plain
    return gives_index and (site.left.mask or site.left.integer_tensor)


def draws_from_a_wide_range(site: "Site") -> bool:
    for bound in site.call.args[:2] if site.call else ():
        numbers = [number for number in map(site.literal, ast.walk(bound)) if isinstance(number, (int, float))]
        is_power = any(isinstance(node, (ast.Pow, ast.LShift)) for node in ast.walk(bound))
        if any(_WIDE_RANGE <= number <= 2**32 or (is_power and 28 <= number <= 32) for number in numbers):
            return True
    return False
