"""Recurrent layers and their packed sequences, with the arguments that they once took."""

import operator
from types import SimpleNamespace
from typing import Any, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function

_SIZES = ("input_size", "hidden_size")


def pack_padded_sequence(original: Function, input: Any, lengths: Any, *args: Any, **kwargs: Any) -> Any:
    if getattr(lengths, "is_cuda", False):
        effects.note("packed-lengths")
        lengths = lengths.cpu()
    return original(input, lengths, *args, **kwargs)


def pad_with_list(original: Function, *args: Any, **kwargs: Any) -> Any:
    padded, lengths = original(*args, **kwargs)
    return padded, _as_list(lengths)


def packed_from_list(original: Function, cls: Any, *args: Any, **kwargs: Any) -> Any:
    options = dict(zip(("data", "batch_sizes"), args), **kwargs)
    if len(args) + len(kwargs) != 2 or not isinstance(options.get("batch_sizes"), (list, tuple)):
        return original(cls, *args, **kwargs)
    effects.note("packed-lists")
    return original(cls, options["data"], torch.tensor(options["batch_sizes"], device="cpu"))


def with_list(original: Function, packed: Any) -> Any:
    return SimpleNamespace(batch_sizes=_as_list(packed.batch_sizes))


def unpack_with_list(original: Function, packed: Any, count: Optional[int], *details: Any) -> Any:
    parts = original(packed, count, *details)
    return (parts[0], _as_list(parts[1])) if count == len(parts) == 2 else parts


def _as_list(sizes: Any) -> Any:
    effects.note("packed-lists")
    return sizes.tolist()


def init_with_any_integers(original: Function, self: Any, mode: str, *args: Any, **kwargs: Any) -> None:
    kwargs.update({name: _as_int(kwargs[name]) for name in _SIZES if name in kwargs})
    original(self, mode, *map(_as_int, args[: len(_SIZES)]), *args[len(_SIZES) :], **kwargs)


def _as_int(size: Any) -> Any:
    if isinstance(size, int) or not hasattr(size, "__index__"):
        return size
    effects.note("rnn-sizes")
    return operator.index(size)
