"""Layers with their old initial values and arguments."""

from typing import Any

from torch.nn import init
from torch.nn.modules.batchnorm import _BatchNorm

from torchcompat import effects
from torchcompat._typing import Function

_ARGUMENTS_BEFORE_PADDING_MODE = 10


def reset_batch_norm(original: Function, self: Any) -> None:
    original(self)
    if self.affine:
        effects.note("batchnorm-init")
        init.uniform_(self.weight)


def reset_instance_norm(original: Function, self: Any) -> None:
    if isinstance(self, _BatchNorm):  # as it is up to torch 1.3, and then `original` draws the weight
        original(self)
    else:
        reset_batch_norm(original, self)


def init_convolution(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    if len(args) <= _ARGUMENTS_BEFORE_PADDING_MODE and "padding_mode" not in kwargs:
        effects.note("convnd-padding-mode")
        kwargs["padding_mode"] = "zeros"
    original(self, *args, **kwargs)


def pack_padded_sequence(original: Function, input: Any, lengths: Any, *args: Any, **kwargs: Any) -> Any:
    if getattr(lengths, "is_cuda", False):
        effects.note("packed-lengths")
        lengths = lengths.cpu()
    return original(input, lengths, *args, **kwargs)
