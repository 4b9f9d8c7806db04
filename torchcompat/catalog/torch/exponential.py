"""The releases whose exponential numbers on the CPU came from MKL's generator."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, RewrittenMethod, Wrapped
from torchcompat.catalog.torch.random import is_of_torch

RECORDS = (
    Break(
        id="exponential-stream",
        kind=Kind.SILENT,
        since="2.0",
        mended="2.7",
        summary="`exponential_` and `gumbel_softmax` draw other numbers for the same seed",
        explanation=(
            "Each element took one uniform number from torch's generator. These releases take one seed from it for "
            "a generator of MKL's, so every later draw of a seeded run differs too."
        ),
        before="noise = torch.empty_like(x).exponential_()",
        after="noise = -torch.rand_like(x, dtype=torch.float64).neg().log1p().to(x.dtype)",
        rules=(
            RewrittenMethod("torch.Tensor.exponential_", ":exponential_", when=_conditions.is_called),
            Wrapped("torch.nn.functional.gumbel_softmax", ":gumbel_softmax", when=_conditions.is_used),
            PatchedMethod("torch.distributions.Exponential.rsample", ":rsample"),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/69967",
    ),
    Break(
        id="multinomial-exponential",
        kind=Kind.SILENT,
        since="2.0",
        mended="2.7",
        written_from="1.8",
        summary="multinomial without replacement picks other samples than torch 1.8 to 1.13 did",
        explanation="Its keys are made from exponential numbers, which changed as exponential-stream says.",
        before="picks = torch.multinomial(weights, 2)",
        after="picks = (weights / -torch.rand_like(weights, dtype=torch.float64).neg().log1p()).topk(2).indices",
        rules=(
            Wrapped("torch.multinomial", ":multinomial", when=_conditions.is_used),
            RewrittenMethod("torch.Tensor.multinomial", ":multinomial", when=is_of_torch),
        ),
        depth=2,
        link="https://github.com/pytorch/pytorch/pull/69967",
    ),
)
