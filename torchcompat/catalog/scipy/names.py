"""What scipy took from numpy, and what it moved."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import moved
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingAttribute, MissingModule, Rename, RewrittenMethod

_FROM_NUMPY = (
    "absolute add allclose amax amin angle append arange arctan arctan2 argmax argmin argsort around array asarray "
    "average ceil clip complex64 complex128 concatenate conj convolve corrcoef cos cov cumsum diag diff dot e empty exp "
    "eye float32 float64 floor hamming hanning histogram hstack identity inf int16 int32 int64 interp isinf isnan "
    "linspace loadtxt logical_and logical_or matrix maximum mean median meshgrid minimum multiply nan ndarray newaxis "
    "ones ones_like outer percentile pi poly1d polyfit polyval prod random real reshape sign sin size sort squeeze "
    "stack std tan tanh tile trace transpose uint8 unique var vstack where zeros zeros_like"
).split()
_COMPLEX_IF_NEEDED = "arccos arcsin log log2 log10 power sqrt".split()
_LIKE_BUILTINS = ("all", "any", "sum")
_NAMES = "|".join((*_FROM_NUMPY, *_COMPLEX_IF_NEEDED, *_LIKE_BUILTINS, "rand", "randn"))
_WINDOWS = (
    "hann barthann bartlett blackman blackmanharris bohman boxcar chebwin cosine exponential flattop gaussian "
    "general_gaussian hamming kaiser nuttall parzen triang tukey"
)

RECORDS = (
    Break(
        id="scipy-numpy-names",
        kind=Kind.LOUD,
        library="scipy",
        since="1.12",
        summary="`scipy.interp`, `scipy.mean` and numpy's other names are gone from scipy",
        explanation="scipy passed on all of numpy. Its `sqrt`, `log` and `power` were those of `numpy.emath`, which "
        "give complex results where numpy's give NaN.",
        before="from scipy import interp",
        after="from numpy import interp",
        rules=(
            *(Missing(f"scipy.{name}", f"numpy:{name}", edit=Rename(f"numpy.{name}")) for name in _FROM_NUMPY),
            *(Missing(f"scipy.{name}", f"numpy:{name}") for name in _LIKE_BUILTINS),
            *(Missing(f"scipy.{name}", f"numpy:emath.{name}") for name in _COMPLEX_IF_NEEDED),
            *(Missing(f"scipy.{name}", f"numpy.random:{name}") for name in ("rand", "randn")),
        ),
        errors=(rf"[Mm]odule 'scipy' has no attribute '({_NAMES})'", rf"cannot import name '({_NAMES})' from 'scipy'"),
    ),
    moved(
        "scipy-windows",
        "scipy",
        "1.13",
        *((f"scipy.signal:{name}", f"scipy.signal.windows:{name}") for name in _WINDOWS.split()),
        ("scipy.signal:hanning", "scipy.signal.windows:hann"),
        *((f"scipy.linalg:{name}", f"numpy:{name}") for name in ("tri", "tril", "triu", "kron")),
    ),
    Break(
        id="scipy-eigen-modules",
        kind=Kind.LOUD,
        library="scipy",
        since="1.8",
        summary="`scipy.sparse.linalg.eigen.arpack` is gone",
        explanation="Its functions are in `scipy.sparse.linalg`. Code for graph convolutions often imports it.",
        before="from scipy.sparse.linalg.eigen.arpack import eigsh",
        after="from scipy.sparse.linalg import eigsh",
        rules=(
            # What is left of `eigen` is no package, and Python looks for a module only in one that has a path.
            Missing("scipy.sparse.linalg.eigen.__path__", ":NO_PATH"),
            MissingModule("scipy.sparse.linalg.eigen.arpack", "scipy.sparse.linalg"),
        ),
        errors=(r"No module named 'scipy\.sparse\.linalg\.eigen\.arpack'",),
    ),
    Break(
        id="scipy-sparse-attributes",
        kind=Kind.LOUD,
        library="scipy",
        since="1.14",
        summary="sparse matrices have no `A` or `H`",
        explanation="They were the dense array and the conjugate transpose. A `dok_matrix` also lost `_update`.",
        before="dense = adjacency.A",
        after="dense = adjacency.toarray()",
        rules=(
            MissingAttribute("scipy.sparse.spmatrix.A", ":dense"),
            MissingAttribute("scipy.sparse.spmatrix.H", ":conjugate_transpose", when=_conditions.only_in_a_run),
            MissingAttribute("scipy.sparse.dok_matrix._update", ":update"),
        ),
        errors=(r"'\w{3}_matrix' object has no attribute '(A|H|_update)'",),
    ),
    Break(
        id="scipy-rotation-dcm",
        kind=Kind.LOUD,
        library="scipy",
        since="1.6",
        summary="a `Rotation` has no `as_dcm` or `from_dcm`",
        explanation="They are `as_matrix` and `from_matrix`.",
        before="matrix = rotation.as_dcm()",
        after="matrix = rotation.as_matrix()",
        rules=tuple(
            RewrittenMethod(f"scipy.spatial.transform.Rotation.{name}", f":{name}", when=_conditions.is_called)
            for name in ("as_dcm", "from_dcm")
        ),
        errors=(r"has no attribute '(as|from)_dcm'",),
    ),
)
