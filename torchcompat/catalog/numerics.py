"""Fourier transforms and linear algebra."""

from typing import Tuple

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Method, Missing, Replaced, Rule, When, Wrapped

_FOURIER = "torchcompat.legacy.fourier"
_LAPACK = "torchcompat.legacy.lapack"
_LINALG = "torchcompat.legacy.linalg"

_CHANGED_FIRST = ("potrf", "potrs", "trtrs")
_REMOVED = r"deprecated since version 1\.9 and is now removed.*"


def _gone(module: str, names: str) -> Tuple[Rule, ...]:
    """Functions that are gone along with their methods."""
    return (
        *(Missing(f"torch.{name}", f"{module}:{name}") for name in names.split()),
        *(
            Method(f"torch.Tensor.{name}", f"{module}:{name}_instead", when=conditions.is_called)
            for name in names.split()
        ),
    )


def _changed(name: str, wrapper: str, when: When = conditions.is_used) -> Tuple[Rule, ...]:
    """A function and its method."""
    return Wrapped(f"torch.{name}", wrapper, when=when), Method(
        f"torch.Tensor.{name}", wrapper, when=lambda site: site.receiver.tensor and when(site)
    )


RECORDS = (
    Break(
        id="fft-functions",
        kind=Kind.LOUD,
        library="torch",
        since="1.8",
        summary="`rfft`, `irfft` and `ifft` are gone, and `torch.fft` is a module",
        explanation=(
            "They held complex numbers as a last dimension of two, and took the number of dimensions to transform. "
            "The functions of the same names in `torch.fft` use complex tensors, and their second argument is a "
            "length. Without `signal_sizes`, `irfft` gave an odd length where its successor gives an even one."
        ),
        before="spectrum = torch.rfft(image, 2, onesided=False)",
        after="spectrum = torch.view_as_real(torch.fft.fftn(image, dim=(-2, -1)))",
        rules=(
            *_gone(_FOURIER, "rfft irfft ifft"),
            Wrapped("torch.fft", f"{_FOURIER}:fft_instead", when=conditions.is_called),
            Method("torch.Tensor.fft", f"{_FOURIER}:fft_instead", when=conditions.on_a_tensor),
        ),
        errors=(
            r"('torch'|'Tensor' object) has no attribute 'i?r?fft'",
            r"cannot import name 'i?r?fft' from 'torch'",
            r"(?s)\bfft\(.*'module' object is not callable",
            r"'module' object is not callable\. Did you mean: 'torch\.fft",
        ),
    ),
    Break(
        id="stft-pairs",
        kind=Kind.LOUD,
        library="torch",
        since="2.0",
        summary="`stft` needs `return_complex`, and `istft` a complex tensor",
        explanation="Both held a spectrogram as real numbers, with a last dimension for the real and imaginary parts.",
        before="spectrogram = torch.stft(wave, 512)",
        after="spectrogram = torch.view_as_real(torch.stft(wave, 512, return_complex=True))",
        rules=(
            *_changed("stft", f"{_FOURIER}:stft", conditions.lacking("return_complex", 9)),
            *_changed("istft", f"{_FOURIER}:istft", conditions.only_in_a_run),
        ),
        errors=(r"stft requires the return_complex parameter", r"istft requires a complex-valued input"),
    ),
    Break(
        id="lapack-names",
        kind=Kind.LOUD,
        library="torch",
        since="1.1",
        summary="`gesv`, `trtrs`, `potrf`, `potri`, `potrs`, `pstrf` and the `btri` functions are gone from 1.2",
        explanation=(
            "LAPACK's names gave way to `solve`, `triangular_solve`, `cholesky` and `lu`, and those to `torch.linalg`. "
            "Renaming is not enough: the `po` functions took the upper triangle by default where their successors "
            "take the lower, and `torch.linalg.solve` takes its arguments the other way round."
        ),
        before="x, _ = torch.gesv(b, A)\nu = torch.potrf(A)",
        after="x = torch.linalg.solve(A, b)\nu = torch.linalg.cholesky(A, upper=True)",
        rules=(
            *_gone(_LAPACK, "btrifact btrifact_with_info btrisolve gesv potri pstrf"),
            # torch 1.1 still has these, but with another gradient and no vectors.
            *(Replaced(f"torch.{name}", f"{_LAPACK}:{name}", when=conditions.is_used) for name in _CHANGED_FIRST),
            *(
                Method(f"torch.Tensor.{name}", f"{_LAPACK}:{name}_instead", when=conditions.is_called)
                for name in _CHANGED_FIRST
            ),
            Missing("torch.btriunpack", f"{_LAPACK}:btriunpack"),
        ),
        errors=(
            r"(has no attribute|cannot import name) '(btri\w+|gesv|potr[fis]|pstrf|trtrs)'",
            r"(?s)(potrs|trtrs).*b should have at least 2 dimensions",
        ),
    ),
    Break(
        id="gels",
        kind=Kind.LOUD,
        library="torch",
        since="1.3",
        summary="`gels` is gone",
        explanation=(
            "It became `lstsq`, and then `torch.linalg.lstsq`, which takes its arguments the other way round and does "
            "not put the residuals below the solution."
        ),
        before="x = torch.gels(b, A)[0][: A.size(1)]",
        after="x = torch.linalg.lstsq(A, b).solution",
        rules=_gone(_LAPACK, "gels"),
        errors=(r"(has no attribute|cannot import name) 'gels'",),
    ),
    Break(
        id="solve",
        kind=Kind.LOUD,
        library="torch",
        since="1.12",
        summary="`solve` only raises",
        explanation="`torch.linalg.solve` takes the matrix first, and returns the solution without the LU factors.",
        before="x, _ = torch.solve(b, A)",
        after="x = torch.linalg.solve(A, b)",
        rules=_changed("solve", f"{_LINALG}:solve_instead"),
        errors=(_REMOVED + r"torch\.linalg\.solve\b",),
    ),
    Break(
        id="linalg-solvers",
        kind=Kind.LOUD,
        library="torch",
        since="1.13",
        summary="`lstsq`, `eig` and `matrix_rank` only raise",
        explanation=(
            "Their namesakes in `torch.linalg` differ: `lstsq` takes the matrix first and returns other "
            "things, and `eig` returns complex tensors where it returned pairs of real numbers."
        ),
        before="x = torch.lstsq(b, A).solution[: A.size(1)]",
        after="x = torch.linalg.lstsq(A, b).solution",
        rules=(
            *_changed("lstsq", f"{_LINALG}:lstsq_instead"),
            *_changed("eig", f"{_LINALG}:eig_instead"),
            Wrapped("torch.matrix_rank", f"{_LINALG}:matrix_rank_instead", when=conditions.is_used),
        ),
        errors=(_REMOVED + r"torch\.linalg\.(lstsq|eig|matrix_rank)\b",),
    ),
    Break(
        id="symeig-gradient",
        kind=Kind.SILENT,
        library="torch",
        since="1.3",
        summary="the gradient of `symeig` is spread over both triangles",
        explanation=(
            "It all went to the triangle that was read. That comes to the same for a matrix that is symmetric by "
            "construction, such as a covariance, but not for one whose elements are learned one by one."
        ),
        before="values, vectors = torch.symeig(A, eigenvectors=True)",
        after="values, vectors = torch.linalg.eigh(A.triu() + A.triu(1).mT)",
        rules=_changed("symeig", f"{_LINALG}:symeig_of_triangle", conditions.needs_gradients),
    ),
    Break(
        id="symeig",
        kind=Kind.LOUD,
        library="torch",
        since="2.0",
        summary="`symeig` only raises",
        explanation="It read the upper triangle by default. Its successor `torch.linalg.eigh` reads the lower one.",
        before="values, vectors = torch.symeig(A, eigenvectors=True)",
        after='values, vectors = torch.linalg.eigh(A, UPLO="U")',
        rules=_changed("symeig", f"{_LINALG}:symeig_instead"),
        errors=(_REMOVED + r"(upper triangular portion|torch\.linalg\.eigh)",),
    ),
    Break(
        id="cholesky-gradient",
        kind=Kind.SILENT,
        library="torch",
        since="1.1",
        summary="the gradient of `cholesky` is spread over both triangles",
        explanation=(
            "It all went to the triangle that was read. That comes to the same for a matrix that is symmetric by "
            "construction, such as a covariance, but not for one whose elements are learned one by one."
        ),
        before="lower = torch.cholesky(A)",
        after="lower = torch.linalg.cholesky(A.tril() + A.tril(-1).mT)",
        rules=_changed("cholesky", f"{_LINALG}:cholesky_of_triangle", conditions.needs_gradients),
    ),
    Break(
        id="cholesky-qr",
        kind=Kind.LOUD,
        library="torch",
        since="2.14",
        summary="`cholesky` and `qr` only raise",
        explanation='They moved to `torch.linalg`, where `some=False` is spelled `mode="complete"`.',
        before="q, r = torch.qr(A)",
        after="q, r = torch.linalg.qr(A)",
        rules=(*_changed("cholesky", f"{_LINALG}:cholesky_instead"), *_changed("qr", f"{_LINALG}:qr_instead")),
        errors=(_REMOVED + r"torch\.(cholesky|qr)\b",),
    ),
)
