"""Functions of numpy that give another value, type or shape than they did."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import NO_LIST, wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_TRANSFORMS = "fft ifft fft2 ifft2 fftn ifftn rfft irfft rfft2 irfft2 rfftn irfftn"
_UNSEEN = _conditions.only_in_a_run


def assumes_unique(site: "Site") -> bool:
    return site.constant("assume_unique", 2) is True


RECORDS = (
    Break(
        id="numpy-assume-unique",
        kind=Kind.SILENT,
        since="1.24",
        summary="`isin` with `assume_unique` gives another answer for repeated values",
        explanation="It sorted both arrays together and looked for equal neighbours, so a value that repeated in the "
        "first array was found there. Samplers of negative examples relied on that unawares. Integers are now looked "
        "up in a table.",
        before="known = np.isin(candidates, answers, assume_unique=True)",
        after='known = np.isin(candidates, answers, assume_unique=True, kind="sort")',
        rules=(
            *wrapped("numpy", "isin in1d", ":isin", when=assumes_unique),
            Wrapped("numpy.setdiff1d", ":setdiff1d", when=assumes_unique),
        ),
    ),
    Break(
        id="numpy-2-results",
        kind=Kind.SILENT,
        since="2.0",
        summary="`np.fft`, `unique`, `meshgrid` and `linalg.solve` give other types and shapes",
        explanation="The Fourier transforms and `linspace` always worked in double precision. The inverse of `unique` "
        "was flat. `meshgrid` and `gradient` gave lists. `solve` took a right side with one dimension fewer than the "
        "matrices for a stack of vectors. `genfromtxt` read text as bytes, and converters were given bytes.",
        before="ids = np.unique(labels, return_inverse=True)[1]",
        after="ids = np.unique(labels, return_inverse=True)[1].ravel()",
        rules=(
            *wrapped("numpy.fft", _TRANSFORMS, ":in_double", when=lambda site: site.file_has("float32")),
            *wrapped("numpy", "linspace", ":linspace", when=_UNSEEN),
            *wrapped("numpy", "unique", ":unique", when=_UNSEEN),
            *wrapped("numpy", "meshgrid gradient", ":as_list", when=_UNSEEN),
            *wrapped("numpy", "loadtxt genfromtxt", ":reading_bytes", when=_conditions.passing("converters")),
            *wrapped("numpy.linalg", "solve", ":solve", when=_UNSEEN),
        ),
        errors=(r"solve: Input operand 1 has a mismatch in its core dimension 0", NO_LIST),
        signs=("solve", "meshgrid", "gradient", "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_arrays"),
    ),
    Break(
        id="numpy-real-eigenvalues",
        kind=Kind.SILENT,
        since="2.5",
        summary="`np.linalg.eig` always gives complex numbers",
        explanation="For a real matrix, `eig` and `eigvals` gave real arrays if every eigenvalue was real.",
        before="values, vectors = np.linalg.eig(covariance)",
        after="values, vectors = map(np.real_if_close, np.linalg.eig(covariance))",
        rules=wrapped("numpy.linalg", "eig eigvals", ":real_if_possible", when=_conditions.is_called),
    ),
    Break(
        id="numpy-subdtype",
        kind=Kind.SILENT,
        since="1.19",
        summary="`np.issubdtype(np.float32, float)` is false",
        explanation="As the second argument, `float` stood for every float type and `int` for every signed integer.",
        before="is_real = np.issubdtype(array.dtype, float)",
        after="is_real = np.issubdtype(array.dtype, np.floating)",
        rules=(
            Wrapped(
                "numpy.issubdtype",
                ":issubdtype",
                when=lambda site: site.mentions(site.argument("arg2", 1), "float", "int", whole=True),
            ),
        ),
    ),
)
