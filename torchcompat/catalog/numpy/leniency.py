"""Irregular arguments that numpy accepted, and now refuses."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.numpy._shorthand import ARRAYS
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Syntax, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_UNSEEN = _conditions.only_in_a_run


def has_unsupported_delimiter(site: "Site") -> bool:
    delimiter = site.constant("delimiter", 3)
    return isinstance(delimiter, str) and (len(delimiter) > 1 or delimiter == "\n")


RECORDS = (
    Break(
        id="numpy-unequal-shapes",
        kind=Kind.LOUD,
        since="1.25",
        summary="`array == []` raises where the shapes do not fit",
        explanation="Arrays that could not be broadcast together were simply unequal. Detectors' scripts ask in this "
        "way whether an image has any boxes.",
        before="is_empty = boxes == []",
        after="is_empty = len(boxes) == 0",
        rules=(Syntax("x==[]", ":comparable", on=ARRAYS, when=lambda site: site.operand.array),),
        errors=(r"operands could not be broadcast together with shapes \([\d,]+\) \(0,\)",),
    ),
    Break(
        id="numpy-print-threshold",
        kind=Kind.LOUD,
        since="1.16",
        summary="`np.set_printoptions(threshold=np.nan)` is refused",
        explanation="No size is greater than NaN, so this printed every array in full.",
        before="np.set_printoptions(threshold=np.nan)",
        after="np.set_printoptions(threshold=sys.maxsize)",
        rules=(
            Wrapped(
                "numpy.set_printoptions",
                ":set_printoptions",
                when=lambda site: site.mentions(site.argument("threshold", 1), "nan", whole=True),
            ),
        ),
        errors=(r"threshold must be (numeric and )?non-NAN",),
    ),
    Break(
        id="numpy-loose-indices",
        kind=Kind.LOUD,
        since="1.18",
        until="1.19",
        summary="`expand_dims` and `delete` refuse places that do not exist",
        explanation="`expand_dims` took an axis beyond the last for the last. Up to 1.18 `delete` cut floats to "
        "integers, as it had to for an array made from an empty list, and ignored indices beyond the end.",
        before="kept = np.delete(boxes, np.array(overlapping), 0)",
        after="kept = np.delete(boxes, np.array(overlapping, int), 0)",
        rules=(
            Wrapped("numpy.expand_dims", ":expand_dims", when=_UNSEEN),
            Wrapped("numpy.delete", ":delete", when=_UNSEEN),
        ),
        errors=(r"AxisError: axis \d+ is out of bounds", r"arrays used as indices must be of integer"),
    ),
    Break(
        id="numpy-text-delimiter",
        kind=Kind.LOUD,
        since="1.23",
        summary="`np.loadtxt` refuses a newline, or several characters, as its delimiter",
        explanation="A newline never occurred within a line, so it read each line as one field.",
        before='names = np.loadtxt(path, str, delimiter="\\n")',
        after='names = np.genfromtxt(path, str, delimiter="\\n")',
        rules=(Wrapped("numpy.loadtxt", ":loadtxt", when=has_unsupported_delimiter),),
        errors=(r"control character 'delimiter' cannot be a newline", r"control character must be a single unicode"),
    ),
    Break(
        id="numpy-cross-2d",
        kind=Kind.LOUD,
        since="2.5",
        summary="`np.cross` refuses vectors in the plane",
        explanation="Their third component was taken to be 0. For two such vectors the result was one number.",
        before="area = np.cross(u, v) / 2",
        after="area = (u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0]) / 2",
        rules=wrapped("numpy", "cross", ":cross", when=_UNSEEN),
        errors=(r"Both input arrays must be \(arrays of\) 3-dimensional vectors",),
    ),
    Break(
        id="numpy-empty-truth",
        kind=Kind.EXPLAINED,
        since="2.2",
        summary="an empty array is neither true nor false",
        explanation="It was false. An array of one item was as true as that item, and a longer one was always refused.",
        before="is_found = bool(matches)",
        after="is_found = matches.size > 0 and bool(matches)",
        errors=(r"The truth value of an empty array is ambiguous",),
    ),
)
