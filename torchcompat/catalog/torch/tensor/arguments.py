"""Arguments that only torch 0.3 and earlier took."""

from torchcompat.catalog._conditions import is_called, only_in_a_run, passing
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute, Rename, RewrittenMethod, Wrapped
from torchcompat.catalog.torch._shorthand import calls

RECORDS = (
    Break(
        id="cat-iterable",
        kind=Kind.LOUD,
        since="0.4",
        summary="`cat` and `stack` need a list or a tuple",
        explanation="Any sequence would do, such as a deque of frames, or a tensor, which stood for its rows.",
        before="torch.cat(images, 1)",
        after="torch.cat(list(images), 1)",
        rules=tuple(Wrapped(f"torch.{name}", ":of_any_sequence", when=only_in_a_run) for name in ("cat", "stack")),
        errors=(r"argument 'tensors' \(position 1\) must be tuple of Tensors, not", r"cat\(\) received an invalid"),
        depth=-40,
    ),
    Break(
        id="dot-flat",
        kind=Kind.SILENT,  # later code must keep the error, since it may have meant a product of matrices
        since="0.4",
        summary="`dot` needs vectors, where it flattened its operands",
        explanation="It summed the products of all their elements. It never was the product of matrices.",
        before="a.dot(b)",
        after="a.flatten().dot(b.flatten())",
        rules=calls("dot", ":flat_dot", only_in_a_run),
        errors=(r"1D tensors expected", r"dot: Expected 1-D argument"),
        suits_ports=True,
    ),
    Break(
        id="early-names",
        kind=Kind.LOUD,
        since="0.4",
        summary="`masked_copy_` and the keywords `means`, `split_size` and `n_chunks` were renamed",
        explanation="They are `masked_scatter_`, `mean`, `split_size_or_sections` and `chunks`.",
        before="torch.normal(means=mean, std=1)",
        after="torch.normal(mean=mean, std=1)",
        rules=(
            Wrapped("torch.normal", ":renaming", given=("means", "mean"), when=passing("means")),
            Wrapped(
                "torch.split", ":renaming", given=("split_size", "split_size_or_sections"), when=passing("split_size")
            ),
            RewrittenMethod("torch.Tensor.chunk", ":renaming", given=("n_chunks", "chunks"), when=passing("n_chunks")),
            MissingAttribute(
                "torch.Tensor.masked_copy_", ":masked_copy_", when=is_called, edit=Rename("masked_scatter_")
            ),
        ),
        errors=(
            r"(?s)normal\(\) received an invalid combination of arguments - got \([^)]*means=",
            r"unexpected keyword argument 'split_size'",
            r"object has no attribute 'masked_copy_'",
        ),
        depth=-40,
    ),
)
