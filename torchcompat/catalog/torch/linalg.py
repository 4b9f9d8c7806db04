"""The linear algebra that `torch.linalg` replaced, built on it."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped
from torchcompat.catalog.torch._shorthand import changed

_REMOVED = r"deprecated since version 1\.9 and is now removed.*"


RECORDS = (
    Break(
        id="solve",
        kind=Kind.LOUD,
        since="1.12",
        summary="`solve` only raises",
        explanation="`torch.linalg.solve` takes the matrix first, and returns the solution without the LU factors.",
        before="x, _ = torch.solve(b, A)",
        after="x = torch.linalg.solve(A, b)",
        rules=changed("solve", ":solve_instead"),
        errors=(_REMOVED + r"torch\.linalg\.solve\b",),
    ),
    Break(
        id="linalg-solvers",
        kind=Kind.LOUD,
        since="1.13",
        summary="`lstsq`, `eig` and `matrix_rank` only raise",
        explanation=(
            "Their namesakes in `torch.linalg` differ: `lstsq` takes the matrix first and returns other "
            "things, and `eig` returns complex tensors where it returned pairs of real numbers."
        ),
        before="x = torch.lstsq(b, A).solution[: A.size(1)]",
        after="x = torch.linalg.lstsq(A, b).solution",
        rules=(
            *changed("lstsq", ":lstsq_instead"),
            *changed("eig", ":eig_instead"),
            Wrapped("torch.matrix_rank", ":matrix_rank_instead", when=_conditions.is_used),
        ),
        errors=(
            _REMOVED + r"torch\.linalg\.(lstsq|eig|matrix_rank)\b",
            r"(?s)matrix_rank\(.*deprecated since version 1\.9 and is now removed",
        ),
    ),
    Break(
        id="symeig-gradient",
        kind=Kind.SILENT,
        since="1.3",
        summary="the gradient of `symeig` is spread over both triangles",
        explanation=(
            "It all went to the triangle that was read. That comes to the same for a matrix that is symmetric by "
            "construction, such as a covariance, but not for one whose elements are learned one by one."
        ),
        before="values, vectors = torch.symeig(A, eigenvectors=True)",
        after="values, vectors = torch.linalg.eigh(A.triu() + A.triu(1).mT)",
        rules=changed("symeig", ":symeig_of_triangle", _conditions.needs_gradients),
    ),
    Break(
        id="symeig",
        kind=Kind.LOUD,
        since="2.0",
        summary="`symeig` only raises",
        explanation="It read the upper triangle by default. Its successor `torch.linalg.eigh` reads the lower one.",
        before="values, vectors = torch.symeig(A, eigenvectors=True)",
        after='values, vectors = torch.linalg.eigh(A, UPLO="U")',
        rules=changed("symeig", ":symeig_instead"),
        errors=(_REMOVED + r"(upper triangular portion|torch\.linalg\.eigh)",),
        depth=10,
    ),
    Break(
        id="cholesky-gradient",
        kind=Kind.SILENT,
        since="1.1",
        summary="the gradient of `cholesky` is spread over both triangles",
        explanation=(
            "It all went to the triangle that was read. That comes to the same for a matrix that is symmetric by "
            "construction, such as a covariance, but not for one whose elements are learned one by one."
        ),
        before="lower = torch.cholesky(A)",
        after="lower = torch.linalg.cholesky(A.tril() + A.tril(-1).mT)",
        rules=changed("cholesky", ":cholesky_of_triangle", _conditions.needs_gradients),
        link="https://github.com/pytorch/pytorch/pull/19116",
    ),
    Break(
        id="cholesky-qr",
        kind=Kind.LOUD,
        since="2.14",
        summary="`cholesky` and `qr` only raise",
        explanation='They moved to `torch.linalg`, where `some=False` is spelled `mode="complete"`.',
        before="q, r = torch.qr(A)",
        after="q, r = torch.linalg.qr(A)",
        rules=(*changed("cholesky", ":cholesky_instead"), *changed("qr", ":qr_instead")),
        errors=(_REMOVED + r"torch\.(cholesky|qr)\b",),
        depth=10,
    ),
)
