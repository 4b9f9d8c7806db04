"""The linear algebra that `torch.linalg` replaced, built on it."""

from typing import Any, NamedTuple, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_readable
from torchcompat.legacy.torch._wrappers import as_wrapper, with_out


class Solve(NamedTuple):
    solution: Any
    LU: Any


class LeastSquares(NamedTuple):
    solution: Any
    QR: Any


class Eigen(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


def as_columns(b: Any) -> Any:
    return b.unsqueeze(1) if b.dim() == 1 else b


@with_out
def solve(input: Any, A: Any) -> Solve:
    if input.dim() < 2:
        raise RuntimeError(f"solve: B should have at least 2 dimensions, but has {input.dim()}")
    # Broadcast first, or `linalg.solve` may take a matrix for a batch of vectors.
    batch = torch.broadcast_shapes(input.shape[:-2], A.shape[:-2])
    b, A = input.expand(batch + input.shape[-2:]), A.expand(batch + A.shape[-2:])
    return Solve(torch.linalg.solve(A, b), torch.linalg.lu_factor(A.detach())[0])


@with_out
def lstsq(input: Any, A: Any) -> LeastSquares:
    """LAPACK's gels. Rows of the solution beyond the columns of `A` hold the residuals."""
    b = as_columns(input)
    if A.dim() != 2 or b.dim() != 2 or len(A) != len(b):
        raise RuntimeError(f"lstsq: expected matrices with as many rows, got {list(input.shape)} and {list(A.shape)}")
    rows, columns = A.shape
    rank = min(rows, columns)
    if is_readable(A) and not A.any():  # the one deficient matrix that LAPACK accepts
        return LeastSquares(b.new_zeros(max(rows, columns), b.size(1)), A.clone())
    factors, scales = torch.geqrf(A if rows >= columns else A.t())
    triangle = factors[:rank]
    if is_readable(A) and (triangle.diagonal() == 0).any():
        raise RuntimeError("lstsq: A does not have full rank")
    if rows >= columns:
        rotated = torch.ormqr(factors, scales, b, transpose=True)
        solution = torch.linalg.solve_triangular(triangle, rotated[:rank], upper=True)
        return LeastSquares(torch.cat([solution, rotated[rank:]]), factors)
    rotated = torch.linalg.solve_triangular(triangle.t(), b, upper=False)
    padded = torch.cat([rotated, b.new_zeros(columns - rank, b.size(1))])
    return LeastSquares(torch.ormqr(factors, scales, padded), factors.t())


@with_out
def symeig(input: Any, eigenvectors: bool = False, upper: bool = True) -> Eigen:
    triangle = "U" if upper else "L"
    if eigenvectors:
        return Eigen(*torch.linalg.eigh(input, triangle))
    return Eigen(torch.linalg.eigvalsh(input, triangle), input.new_empty(0))


@with_out
def eig(input: Any, eigenvectors: bool = False) -> Eigen:
    """Values as rows of (real, imaginary). A conjugate pair's columns are the two parts of its first vector."""
    if input.dim() != 2:
        raise RuntimeError(f"eig: expected a matrix, got {input.dim()} dimensions")
    values, vectors = torch.linalg.eig(input)
    if not input.is_complex():
        vectors = torch.where(values.imag < 0, -vectors.imag, vectors.real)
        values = torch.stack([values.real, values.imag], 1)
    return Eigen(values, vectors if eigenvectors else input.new_empty(0))


@with_out
def matrix_rank(input: Any, tol: Optional[float] = None, symmetric: bool = False) -> Any:
    if isinstance(tol, bool):  # its other form, matrix_rank(input, symmetric)
        tol, symmetric = None, tol
    matrix = input.mH if symmetric else input  # it read the upper triangle
    return torch.linalg.matrix_rank(matrix, atol=tol, hermitian=symmetric)


@with_out
def cholesky(input: Any, upper: bool = False) -> Any:
    return torch.linalg.cholesky(input.mH).mH if upper else torch.linalg.cholesky(input)


@with_out
def qr(input: Any, some: bool = True) -> Any:
    return torch.linalg.qr(input, "reduced" if some else "complete")


def mirrored(matrix: Any, upper: bool) -> Any:
    """The symmetric matrix that one triangle stands for. Its whole gradient flows into that triangle."""
    if upper:
        return matrix.triu() + matrix.triu(1).transpose(-1, -2)
    return matrix.tril() + matrix.tril(-1).transpose(-1, -2)


def cholesky_of_triangle(original: Function, input: Any, upper: bool = False, **kwargs: Any) -> Any:
    if input.requires_grad:
        effects.note("cholesky-gradient")
        input = mirrored(input, upper)
    return original(input, upper, **kwargs)


def symeig_of_triangle(
    original: Function, input: Any, eigenvectors: bool = False, upper: bool = True, **kwargs: Any
) -> Any:
    if input.requires_grad:
        effects.note("symeig-gradient")
        input = mirrored(input, upper)
    return original(input, eigenvectors, upper, **kwargs)


solve_instead = as_wrapper("solve", solve)
lstsq_instead = as_wrapper("linalg-solvers", lstsq)
eig_instead = as_wrapper("linalg-solvers", eig)
matrix_rank_instead = as_wrapper("linalg-solvers", matrix_rank)
symeig_instead = as_wrapper("symeig", symeig)
cholesky_instead = as_wrapper("cholesky-qr", cholesky)
qr_instead = as_wrapper("cholesky-qr", qr)
