"""Indexing and unpacking values that have since lost a dimension or gained a field."""

from typing import Any, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function


def _is_scalar(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.dim() == 0


def scalar_as_list(original: Function, value: Any) -> Any:
    """For `loss.data[0]`: a loss had one dimension, and indexing gave a Python number, or for a `Variable` another."""
    if not _is_scalar(value):
        return original(value)
    effects.note("scalar-index")
    return [value if value.requires_grad else value.item()]


def scalar_as_vector(original: Function, value: Any) -> Any:
    """For `loss.data.numpy()[0]`."""
    if not _is_scalar(value):
        return original(value)
    effects.note("scalar-index")
    return value.view(1)


def packed_as_pair(original: Function, value: Any, count: Optional[int], *details: Any) -> Any:
    # A batch that torch had to sort did not exist then, and two fields would lose its order.
    if count == 2 and isinstance(value, torch.nn.utils.rnn.PackedSequence) and value.sorted_indices is None:
        effects.note("packed-sequence-fields")
        return value.data, value.batch_sizes
    return original(value, count, *details)
