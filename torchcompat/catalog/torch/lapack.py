"""The linear algebra that went by LAPACK's names. Each has had two successors, and either may be the one at hand."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, Replaced, RewrittenMethod
from torchcompat.catalog.torch._shorthand import gone

_CHANGED_FIRST = ("potrf", "potrs", "trtrs")


RECORDS = (
    Break(
        id="lapack-names",
        kind=Kind.LOUD,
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
            *gone("btrifact btrifact_with_info btrisolve gesv potri pstrf"),
            # torch 1.1 still has these, but with another gradient and no vectors.
            *(Replaced(f"torch.{name}", f":{name}", when=_conditions.is_used) for name in _CHANGED_FIRST),
            *(
                RewrittenMethod(f"torch.Tensor.{name}", f":{name}_instead", when=_conditions.is_called)
                for name in _CHANGED_FIRST
            ),
            Missing("torch.btriunpack", ":btriunpack"),
        ),
        errors=(
            r"(has no attribute|cannot import name) '(btri\w+|gesv|potr[fis]|pstrf|trtrs)'",
            r"(?s)(potrs|trtrs).*b should have at least 2 dimensions",
        ),
        reads_version=True,
    ),
    Break(
        id="gels",
        kind=Kind.LOUD,
        since="1.3",
        summary="`gels` is gone",
        explanation=(
            "It became `lstsq`, and then `torch.linalg.lstsq`, which takes its arguments the other way round and does "
            "not put the residuals below the solution."
        ),
        before="x = torch.gels(b, A)[0][: A.size(1)]",
        after="x = torch.linalg.lstsq(A, b).solution",
        rules=gone("gels"),
        errors=(r"(has no attribute|cannot import name) 'gels'",),
    ),
)
