"""The type of a result where one operand is a scalar, which numpy 1 chose by the scalar's value."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.numpy._shorthand import ARRAYS, INDEXED
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Operator, RewrittenMethod, Syntax

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_ARITHMETIC = "+ - * / // % ** & | ^"
_SIGNS = [*_ARITHMETIC.split(), *(f"{sign}=" for sign in _ARITHMETIC.split())]
_FUNCTIONS = "add subtract multiply divide true_divide power maximum minimum"
# With a Python number, scalars of 64 bits combine as they did.
_NARROW = (
    *ARRAYS,
    *(
        f"numpy.{name}"
        for name in ["float16", "float32", "complex64", "int8", "int16", "int32", "uint8", "uint16", "uint32", "uint64"]
    ),
)
_RETURN_FLOAT64 = ("numpy.float64", "numpy.sqrt", "numpy.log", "numpy.exp", "numpy.cos", "numpy.sin")
_UNSEEN = _conditions.only_in_a_run


def mixes_float32_with_a_float64_scalar(site: "Site") -> bool:
    made = [site.inference.definition(node) for node in site.operand_nodes]
    calls = [call for call in made if isinstance(call, ast.Call) and len(call.args) == 1]
    return any(
        site.names.public(call.func) in _RETURN_FLOAT64 and site.inference.of(call.args[0]).builtin for call in calls
    ) and any(site.mentions(node, "float32", whole=True) for node in made)


RECORDS = (
    Break(
        id="numpy-promotion",
        kind=Kind.SILENT,
        since="2.0",
        summary="a numpy scalar now widens an array, and a Python number no longer widens a scalar",
        explanation="`float32_array * np.sqrt(2)` stayed float32, and is now float64, which a model then refuses. The "
        "other way round, `total += pixels[y, x]` counted in 64 bits, and now wraps at 256.",
        before="noisy = image + np.sqrt(variance)",
        after="noisy = image + float(np.sqrt(variance))",
        rules=(
            *(Operator(sign, ":operate", on=_NARROW, when=mixes_float32_with_a_float64_scalar) for sign in _SIGNS),
            *(Operator(sign, ":compare", on=_NARROW, when=_UNSEEN) for sign in ("<", "<=", ">", ">=", "==", "!=")),
            *wrapped("numpy", _FUNCTIONS, ":operate", when=_UNSEEN),
            *wrapped("numpy", "where", ":where", when=_UNSEEN),
            *wrapped("numpy", "clip", ":clip", when=_UNSEEN),
            RewrittenMethod("numpy.ndarray.clip", ":clip", when=_UNSEEN),
        ),
    ),
    Break(
        id="numpy-clip-type",
        kind=Kind.SILENT,
        since="1.17",
        summary="`clip` can widen its input, where it kept the type",
        explanation="A float32 scalar stayed float32, and bytes stayed bytes under a bound of -1. Since 1.17 the "
        "bounds count as operands, as in arithmetic.",
        before="reward = np.clip(reward, -1, 1)",
        after="reward = np.clip(np.float32(reward), -1, 1).astype(np.float32)",
        rules=(
            *wrapped("numpy", "clip", ":clip_in_own_type", when=_UNSEEN),
            RewrittenMethod("numpy.ndarray.clip", ":clip_in_own_type", when=_UNSEEN),
        ),
        depth=-5,
    ),
    Break(
        id="numpy-scalar-overflow",
        kind=Kind.LOUD,
        since="2.0",
        summary="a Python integer that does not fit an array's type is an error",
        explanation="In arithmetic numpy widened the result to fit the number. In an assignment or a conversion the "
        "number wrapped round, so that -1 became 255 in an array of bytes.",
        before="ids = pixels[..., 0] + pixels[..., 1] * 256",
        after="ids = pixels[..., 0] + pixels[..., 1].astype(np.uint16) * 256",
        rules=(
            *(Operator(sign, ":widening", on=_NARROW, when=_UNSEEN) for sign in _SIGNS),
            *wrapped("numpy", _FUNCTIONS, ":widening", when=_UNSEEN),
            *(Syntax(form, ":wrapping_items", on=INDEXED, when=_UNSEEN) for form in ("x[mask]=", "x[i]=a")),
            *wrapped("numpy", "array asarray", ":wrapping", when=_UNSEEN),
            *wrapped("numpy", "where", ":widening", when=_UNSEEN),
            *wrapped("numpy", "full", ":full", when=_UNSEEN),
        ),
        errors=(r"Python integer -?\d+ out of bounds for u?int\d+",),
        depth=5,
    ),
)
