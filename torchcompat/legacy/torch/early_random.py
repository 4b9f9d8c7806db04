"""Random draws on the CPU that take from the generator what they took before torch 1.0."""

from typing import Any, Callable

import torch

from torchcompat import effects, versions
from torchcompat._typing import Function
from torchcompat.legacy.torch._cpu_vendor import is_intel
from torchcompat.legacy.torch._inspect import is_readable
from torchcompat.legacy.torch._placement import is_written_before
from torchcompat.legacy.torch.nn.dropout import Masks, mask_by_element
from torchcompat.legacy.torch.random import rehearse, with_gaps

_BLOCK = 16  # a smaller tensor is still filled pair by pair


def _is_filled_in_blocks(tensor: Any) -> bool:
    return is_readable(tensor) and tensor.numel() >= _BLOCK and tensor.is_contiguous() and tensor.is_floating_point()


def fill_normal(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if not _is_filled_in_blocks(tensor):
        return original(tensor, *args, **kwargs)
    effects.note("normal-stream")
    with torch.no_grad():
        return tensor.copy_(original(with_gaps(tensor), *args, **kwargs))


def _redrawn(draw: Callable[[], Any], mean: Any, std: Any, generator: Any = None) -> Any:
    result = rehearse(draw, generator, _is_filled_in_blocks)
    if _is_filled_in_blocks(result):
        effects.note("normal-stream")
        with torch.no_grad():
            result.data.copy_(with_gaps(result).normal_(generator=generator) * std + mean)
    return result


def randn(original: Function, *args: Any, **kwargs: Any) -> Any:
    return _redrawn(lambda: original(*args, **kwargs), 0, 1, kwargs.get("generator"))


def normal(original: Function, *args: Any, **kwargs: Any) -> Any:
    given = dict(zip(("mean", "std"), args), **kwargs)
    return _redrawn(
        lambda: original(*args, **kwargs), given.get("mean", 0), given.get("std", 1), given.get("generator")
    )


def sample_normal(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    return _redrawn(lambda: original(self, *args, **kwargs), self.loc, self.scale)


def orthogonal(original: Function, tensor: Any, gain: float = 1, **kwargs: Any) -> Any:
    if kwargs or not _is_filled_in_blocks(tensor) or tensor.dim() < 2:
        return original(tensor, gain, **kwargs)
    effects.note("normal-stream")
    rows = with_gaps(tensor).normal_().reshape(len(tensor), -1)
    is_wide = rows.size(0) < rows.size(1)
    qr = torch.linalg.qr if versions.at_least("torch", "1.8") else torch.qr
    q, r = qr(rows.t() if is_wide else rows)
    q = q * r.diag().sign() * gain
    with torch.no_grad():
        return tensor.copy_((q.t() if is_wide else q).reshape(tensor.shape))


def float_integers(original: Function, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("dtype") is None and kwargs.get("out") is None:
        effects.note("randint-float")
        kwargs["dtype"] = torch.get_default_dtype()
    return original(*args, **kwargs)


def _draw_mask(shape: Any, p: Any, generator: Any = None) -> Any:
    effects.note("bernoulli-stream")
    chances = torch.as_tensor(p, dtype=torch.float64, device="cpu").detach().expand(shape).contiguous()
    return torch.bernoulli(chances, generator=generator)


def _is_never_by_mkl() -> bool:
    return is_written_before("0.4.1")


def fill_bernoulli(original: Function, tensor: Any, p: Any = 0.5, **kwargs: Any) -> Any:
    if not (is_readable(tensor) and (is_readable(p) if isinstance(p, torch.Tensor) else _is_never_by_mkl())):
        return original(tensor, p, **kwargs)
    return tensor.copy_(_draw_mask(tensor.shape, p, **kwargs))


def bernoulli(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    if args or set(kwargs) - {"generator"} or not is_readable(input) or input.dtype is not torch.float32:
        return original(input, *args, **kwargs)
    effects.note("bernoulli-stream")
    return torch.bernoulli(input.double().contiguous(), **kwargs).float()


def sample_bernoulli(original: Function, self: Any, sample_shape: Any = ()) -> Any:
    shape = torch.Size(sample_shape)
    if not is_readable(self.probs):
        return original(self, shape)
    return _draw_mask(self._extended_shape(shape), self.probs).type_as(self.probs)


def _dropping(is_by_channel: bool) -> Function:
    def drop(original: Function, input: Any, p: float = 0.5, training: bool = True, inplace: bool = False) -> Any:
        if not (training and 0 < p < 1 and is_readable(input) and _is_never_by_mkl()):
            return original(input, p, training, inplace)
        shape = input.shape[:2] + (1,) * (input.dim() - 2) if is_by_channel else input.shape
        noise = _draw_mask(shape, 1 - p).type_as(input) / (1 - p)
        return input.mul_(noise) if inplace else input.contiguous() * noise

    return drop


drop_elements, drop_channels = _dropping(is_by_channel=False), _dropping(is_by_channel=True)


def dropout_layer(original: Function, self: Any, input: Any) -> Any:
    drop = drop_elements if isinstance(self, torch.nn.Dropout) else drop_channels
    return drop(lambda *_: original(self, input), input, self.p, self.training, self.inplace)


_between_layers = Masks("bernoulli-stream", mask_by_element, is_wanted=True)


def recurrent_layer(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    if self.training and self.dropout and self.num_layers > 1 and _is_never_by_mkl():
        if versions.at_least("torch", "2.0"):
            return _between_layers.forward(original, self, *args, **kwargs)
        if is_intel() and is_readable(next(self.parameters(), None)):
            effects.warn_inexact("dropout between recurrent layers: MKL makes the masks, as it did from torch 0.4.1 on")
    return original(self, *args, **kwargs)
