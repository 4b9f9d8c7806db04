"""The linear algebra that went by LAPACK's names. Each has had two successors, and either may be the one at hand."""

from typing import Any, Tuple

import torch

from torchcompat import context, versions
from torchcompat.legacy.torch import linalg
from torchcompat.legacy.torch._inspect import is_readable
from torchcompat.legacy.torch._wrappers import as_wrapper, with_out

_HAS_LINALG = versions.at_least("torch", "1.13")


@with_out
def gesv(input: Any, A: Any) -> Any:
    return linalg.solve(input, A) if versions.at_least("torch", "1.12") else torch.solve(input, A)


@with_out
def gels(input: Any, A: Any) -> Any:
    return linalg.lstsq(input, A) if _HAS_LINALG else torch.lstsq(input, A)


@with_out
def trtrs(input: Any, A: Any, upper: bool = True, transpose: bool = False, unitriangular: bool = False) -> Any:
    return torch.triangular_solve(linalg.as_columns(input), A, upper, transpose, unitriangular)


@with_out
def potrf(a: Any, upper: bool = True) -> Any:
    if versions.release(context.written_for() or "0") < versions.release("1.1"):  # see cholesky-gradient
        a = linalg.mirrored(a, upper)
    return (linalg.cholesky if _HAS_LINALG else torch.cholesky)(a, upper)


@with_out
def potri(input: Any, upper: bool = True) -> Any:
    return torch.cholesky_inverse(input, upper)


@with_out
def potrs(input: Any, u: Any, upper: bool = True) -> Any:
    return torch.cholesky_solve(linalg.as_columns(input), u, upper)


@with_out
def pstrf(a: Any, upper: bool = True, tol: float = -1) -> Tuple[Any, Any]:
    """Cholesky factorisation that takes the largest remaining diagonal element next. Pivots count from 0."""
    rest = linalg.mirrored(a, upper)
    negligible = tol if tol >= 0 else len(a) * torch.finfo(a.dtype).eps / 2 * rest.diagonal().max().item()
    order, rows = list(range(len(a))), []
    for step in range(len(a)):
        diagonal = rest.diagonal().tolist()
        best = max(range(step, len(a)), key=[diagonal[index] for index in order].__getitem__)
        order[step], order[best] = order[best], order[step]
        pivot = order[step]
        if diagonal[pivot] <= negligible:
            raise RuntimeError("pstrf: the matrix is rank deficient or not positive semidefinite")
        row = rest[pivot] / rest[pivot, pivot].sqrt()
        rest = rest - row[:, None] * row
        rows.append(row)
    factor = torch.stack(rows)[:, order].triu()
    return factor if upper else factor.t(), a.new_tensor(order, dtype=torch.int32)


@with_out
def btrifact_with_info(A: Any, pivot: bool = True) -> Tuple[Any, ...]:
    return tuple(torch.linalg.lu_factor_ex(A, pivot=pivot) if _HAS_LINALG else torch.lu(A, pivot, get_infos=True))


@with_out
def btrifact(A: Any, info: Any = None, pivot: bool = True) -> Tuple[Any, Any]:
    factors, pivots, status = btrifact_with_info(A, pivot)
    if info is not None:
        info.resize_(status.shape).copy_(status)
    elif is_readable(status) and (status != 0).any():
        raise RuntimeError(f"btrifact: failed to factorize batch element {status.nonzero()[0, 0].item()}")
    return factors, pivots


@with_out
def btrisolve(b: Any, LU_data: Any, LU_pivots: Any) -> Any:
    if b.dim() == 2:  # a vector for each matrix
        return btrisolve(b.unsqueeze(2), LU_data, LU_pivots).squeeze(2)
    return torch.linalg.lu_solve(LU_data, LU_pivots, b) if _HAS_LINALG else torch.lu_solve(b, LU_data, LU_pivots)


def btriunpack(
    LU_data: Any, LU_pivots: Any, unpack_data: bool = True, unpack_pivots: bool = True
) -> Tuple[Any, Any, Any]:
    permutation, lower, upper = torch.lu_unpack(LU_data, LU_pivots)
    return permutation if unpack_pivots else None, lower if unpack_data else None, upper if unpack_data else None


btrifact_instead = as_wrapper("lapack-names", btrifact)
btrifact_with_info_instead = as_wrapper("lapack-names", btrifact_with_info)
btrisolve_instead = as_wrapper("lapack-names", btrisolve)
gesv_instead = as_wrapper("lapack-names", gesv)
potrf_instead = as_wrapper("lapack-names", potrf)
potri_instead = as_wrapper("lapack-names", potri)
potrs_instead = as_wrapper("lapack-names", potrs)
pstrf_instead = as_wrapper("lapack-names", pstrf)
trtrs_instead = as_wrapper("lapack-names", trtrs)
gels_instead = as_wrapper("gels", gels)
