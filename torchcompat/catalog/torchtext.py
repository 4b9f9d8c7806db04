"""torchtext, whose classes for loading text were removed, and which then ended."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern

_GONE = [
    "Field",
    "RawField",
    "LabelField",
    "NestedField",
    "ReversibleField",
    "Example",
    "Dataset",
    "TabularDataset",
    "Iterator",
    "BucketIterator",
    "BPTTIterator",
    "Batch",
    "Pipeline",
]
_NAMES = "|".join(_GONE)

RECORDS = (
    Break(
        id="torchtext-field",
        kind=Kind.EXPLAINED,
        since="0.9",
        summary="`Field`, `BucketIterator` and the classes around them are gone",
        explanation=(
            "They moved to `torchtext.legacy` in 0.9, which went in 0.12. From 0.7 on each release is compiled against "
            "one torch, while 0.6.0 is plain Python and works with any. With 0.6.0, take `.legacy` out of the imports."
        ),
        before="from torchtext.data import BucketIterator, Field",
        after="loader = torch.utils.data.DataLoader(examples, batch_size=32, collate_fn=pad_and_number)",
        rules=(*(Pattern(f"torchtext.data.{name}") for name in _GONE), Pattern("torchtext.legacy")),
        errors=(
            rf"cannot import name '({_NAMES})' from 'torchtext\.data'",
            rf"module 'torchtext\.data' has no attribute '({_NAMES})'",
            r"No module named 'torchtext\.legacy'",
            r"libtorchtext\.so",
        ),
        pins=("torchtext<0.7",),
    ),
)
