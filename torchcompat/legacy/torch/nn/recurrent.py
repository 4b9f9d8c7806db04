"""Recurrent layers and their packed sequences, with the arguments that they once took."""

import operator
from typing import Any

from torchcompat import effects
from torchcompat._typing import Function

_SIZES = ("input_size", "hidden_size")


def pack_padded_sequence(original: Function, input: Any, lengths: Any, *args: Any, **kwargs: Any) -> Any:
    if getattr(lengths, "is_cuda", False):
        effects.note("packed-lengths")
        lengths = lengths.cpu()
    return original(input, lengths, *args, **kwargs)


def init_with_any_integers(original: Function, self: Any, mode: str, *args: Any, **kwargs: Any) -> None:
    kwargs.update({name: _as_int(kwargs[name]) for name in _SIZES if name in kwargs})
    original(self, mode, *map(_as_int, args[: len(_SIZES)]), *args[len(_SIZES) :], **kwargs)


def _as_int(size: Any) -> Any:
    if isinstance(size, int) or not hasattr(size, "__index__"):
        return size
    effects.note("rnn-sizes")
    return operator.index(size)
