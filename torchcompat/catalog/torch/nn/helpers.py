"""Private helpers of torch 0.x that projects copied from its own layers."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingAttribute, Replaced, Setting

RECORDS = (
    Break(
        id="loss-helpers",
        kind=Kind.LOUD,
        since="1.0",
        summary="`_assert_no_grad` and `_pointwise_loss` are gone",
        explanation="They came into projects' own losses with copies of `MSELoss`.",
        before="from torch.nn.modules.loss import _assert_no_grad",
        after="assert not target.requires_grad",
        rules=(
            Missing("torch.nn.modules.loss._assert_no_grad", ":assert_no_grad"),
            Replaced("torch.nn.functional._pointwise_loss", ":pointwise_loss"),
        ),
        errors=(r"(cannot import name|has no attribute) '(_assert_no_grad|_pointwise_loss)'",),
        reads_version=True,
    ),
    Break(
        id="embedding-backend",
        kind=Kind.LOUD,
        since="0.4",
        summary="`layer._backend.Embedding` is gone",
        explanation="Embedding dropout, as in AWD-LSTM, looked words up in a masked weight this way.",
        before="layer._backend.Embedding.apply(tokens, weight, -1, None, 2, False, False)",
        after="F.embedding(tokens, weight)",
        rules=(
            MissingAttribute("torch.nn.Embedding._backend", ":backend"),
            Setting("torch.nn.backends.thnn", ":register_embedding"),  # up to torch 1.2 there is one that lacks it
        ),
        errors=(
            r"'Embedding' object has no attribute '_backend'",
            r"thnn\.py|backend\.py[\s\S]*NotImplementedError",
            r"Could not find function class for \[Embedding\]",
        ),
        signs=("_backend",),
    ),
)
