"""Small cures for everyday training errors, the same on every torch."""

from torchcompat import _public
from torchcompat.tensors.batches import concat_batches, split_batch
from torchcompat.tensors.conversions import class_indices, safe_bool, to_numpy

__all__ = ["class_indices", "concat_batches", "safe_bool", "split_batch", "to_numpy"]

_public.claim(globals())
