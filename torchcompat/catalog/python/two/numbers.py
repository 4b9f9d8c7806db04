"""Python 2's division, rounding and random numbers."""

import ast
import sys
from typing import TYPE_CHECKING

from torchcompat.catalog._conditions import MAYBE
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Setting, Translated
from torchcompat.source.python2 import futures

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_SEEDING = ("random.seed", "random.Random")
_SEEDS = ("Name", "Attribute", "Subscript", *(("Constant",) if sys.version_info >= (3, 8) else ("Str", "Num")))


def _is_float(site: "Site", node: ast.AST) -> bool:
    """Whether the syntax proves it, which inference does not."""
    if isinstance(node, ast.BinOp):
        return _is_float(site, node.left) or _is_float(site, node.right)
    is_cast = isinstance(node, ast.Call) and site.names.of(node.func) == "builtins.float"
    return is_cast or isinstance(site.literal(node), float)


def may_divide_integers(site: "Site") -> object:
    if not isinstance(getattr(site.node, "op", None), ast.Div) or "division" in futures(site.scopes.tree):
        return False
    if any(_is_float(site, operand) for operand in site.operand_nodes):
        return False
    sides = site.left, site.right
    is_likely = any(side.integer for side in sides) and not any(side.floating or side.tensor for side in sides)
    return is_likely or MAYBE


def is_not_cast(site: "Site") -> object:
    user = site.scopes.parents.get(site.call) if site.call else None
    return not (isinstance(user, ast.Call) and site.names.of(user.func) == "builtins.int") and MAYBE


def may_seed_with_no_integer(site: "Site") -> object:
    is_seed = isinstance(site.parent, ast.Call) and site.names.of(site.parent.func) in _SEEDING
    is_seed = is_seed and site.node in getattr(site.parent, "args", ())[:1]
    return is_seed and not isinstance(site.literal(site.node), (int, type(None))) and MAYBE


RECORDS = (
    Break(
        id="python2-division",
        kind=Kind.SILENT,
        since="3.0",
        summary="`/` between integers rounded down in Python 2",
        explanation="So it did between numpy's integers. It now gives a float, which is refused as a size or an index, "
        "and elsewhere changes the result without a word. A file that starts with `from __future__ import division` "
        "is not affected.",
        before="conv = nn.Conv2d(channels, channels / 2, size, padding=size / 2)",
        after="conv = nn.Conv2d(channels, channels // 2, size, padding=size // 2)",
        rules=(
            Translated("BinOp", ":div", when=may_divide_integers),
            Translated("AugAssign", ":div", when=may_divide_integers),
            Translated("numpy.divide", ":dividing", when=lambda site: MAYBE),
        ),
        errors=(
            r"\s/\s*\w[\s\S]{0,300}'float' object cannot be interpreted as an integer",
            r"Cannot cast ufunc '(true_)?divide' output from dtype\('float64'\) to dtype\('u?int",
            r"ufunc 'true_divide' output \(typecode 'd'\) could not be coerced|was found for ufunc true_divide",
            r"slice indices must be integers or None or have an __index__ method",
            r"(list|tuple) indices must be integers or slices, not float",
            r"can't multiply sequence by non-int of type 'float'",
            r"must be tuple of ints,? but (found element of type|got) float",
            r"must be tuple of ints,\s*but got float",
        ),
    ),
    Break(
        id="python2-round",
        kind=Kind.SILENT,
        since="3.0",
        summary="`round` took halves away from zero in Python 2, and gave a float",
        explanation="It now takes them to the even neighbour, so `round(2.5)` is 2 where it was 3.0. `math.floor` and "
        "`math.ceil` gave floats too.",
        before="size = round(2.5)",
        after="size = math.copysign(math.floor(abs(2.5) + 0.5), 2.5)",
        rules=(
            Translated("builtins.round", ":round"),
            *(Translated(f"math.{name}", ":giving_float", when=is_not_cast) for name in ("floor", "ceil")),
        ),
        errors=(r"type \w*Tensor doesn't define __round__ method",),
    ),
    Break(
        id="python2-random",
        kind=Kind.SILENT,
        since="3.0",
        summary="a seeded `shuffle`, `sample`, `choice` or `randint` drew other values in Python 2",
        explanation="So a seeded split of the data has other members. Python 2 scaled one `random()` for each integer, "
        "and seeded with the hash of a string. The shim holds for the whole process, since there is one stream.",
        before="index = random.randrange(10)",
        after="index = int(random.random() * 10)",
        rules=(
            Setting("random", ":scale_draws", when=lambda site: False),
            *(Translated(name) for name in _SEEDING),
            *(Translated(kind, ":seed", when=may_seed_with_no_integer) for kind in _SEEDS),
        ),
    ),
)
