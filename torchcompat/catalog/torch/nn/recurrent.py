"""Recurrent layers and their packed sequences."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Syntax, Wrapped
from torchcompat.catalog.torch.tensor.indexing import unpacks_packed_as_pair

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_PACKED = "torch.nn.utils.rnn.PackedSequence"


def has_lengths_on_the_gpu(site: "Site") -> object:
    lengths = site.inference.definition(site.argument("lengths", 1))
    if lengths is None or site.mentions(lengths, "cpu", "tolist", "numpy", whole=True):
        return False
    inputs = (site.inference.definition(node) for node in ast.walk(lengths) if isinstance(node, ast.Name))
    return any(site.mentions(node, "cuda") for node in (lengths, *inputs)) or _conditions.MAYBE


RECORDS = (
    Break(
        id="packed-lengths",
        kind=Kind.LOUD,
        since="1.7",
        summary="`pack_padded_sequence` refuses lengths that are on the GPU",
        explanation="It copied them to the CPU by itself, and now leaves that to the caller.",
        before="pack_padded_sequence(batch, lengths)",
        after="pack_padded_sequence(batch, lengths.cpu())",
        rules=(
            Wrapped("torch.nn.utils.rnn.pack_padded_sequence", ":pack_padded_sequence", when=has_lengths_on_the_gpu),
        ),
        errors=(r"'lengths' argument should be a 1D CPU int64 tensor",),
        measured=False,
    ),
    Break(
        id="packed-lists",
        kind=Kind.SILENT,
        since="0.4",
        summary="the batch sizes and lengths of a packed sequence are tensors, where they were lists",
        explanation="Code added them to other lists, compared them, and made a PackedSequence of a list of its own.",
        before="padded, lengths = pad_packed_sequence(packed)",
        after="padded, lengths = pad_packed_sequence(packed)\nlengths = lengths.tolist()",
        rules=(
            Wrapped("torch.nn.utils.rnn.pad_packed_sequence", ":pad_with_list", when=_conditions.only_in_a_run),
            PatchedMethod(f"{_PACKED}.__new__", ":packed_from_list", direct=True, when=_conditions.only_in_a_run),
            Syntax("x.batch_sizes", ":with_list", on=(_PACKED,), when=_conditions.is_used),
            Syntax("unpack", ":unpack_with_list", on=(_PACKED,), when=unpacks_packed_as_pair),
        ),
        errors=(r"'list' object has no attribute '(device|size)'", r"must be Tensor, not list"),
        signs=("PackedSequence", "pack_padded_sequence", "pad_packed_sequence"),
    ),
    Break(
        id="rnn-sizes",
        kind=Kind.LOUD,
        since="2.1",
        summary="RNN, LSTM and GRU refuse sizes that are numpy integers",
        explanation="Sizes often come from `np.prod` of a shape, or from the largest label. Only the type is checked.",
        before="nn.LSTM(np.prod(shape), sizes[0])",
        after="nn.LSTM(int(np.prod(shape)), int(sizes[0]))",
        rules=(PatchedMethod("torch.nn.RNNBase.__init__", ":init_with_any_integers", when=_conditions.only_in_a_run),),
        errors=(r"(hidden|input)_size should be of type int, got: (u?int\d+|Tensor)",),
    ),
)
