"""Dropout's old masks for a seed, and its old result when it drops nothing."""

import functools
import threading
from typing import Any, Callable, Dict, Optional, Tuple

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._cpu_vendor import is_intel
from torchcompat.legacy.torch._inspect import is_opaque
from torchcompat.legacy.torch.random import draw_32_bits, in_memory_order

# MKL's generator MCG31: each number is the last one times the multiplier, modulo a prime.
_MULTIPLIER = 1132489760
_MODULUS = 2**31 - 1

_thread = threading.local()


def new_tensor(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    result = original(input, *args, **kwargs)
    if result is not input or not isinstance(input, torch.nn.Parameter):
        return result
    effects.note("dropout-parameter")
    return input.view_as(input)


class Masks:
    """Wrappers under which `make` draws the masks. The outermost one decides."""

    def __init__(self, shim: str, make: Function, is_wanted: bool) -> None:
        self._shim = shim
        self._make = make
        self._is_wanted = is_wanted and torch.backends.mkl.is_available()  # other builds had one way to draw

    def drop(self, original: Function, input: Any, p: float = 0.5, training: bool = True, *args: Any, **kw: Any) -> Any:
        """The functions `dropout`, `dropout2d` and the like."""
        return self._call(training and p, input, functools.partial(original, input, p, training, *args, **kw))

    def drop_alpha(
        self, original: Function, input: Any, p: float = 0.5, training: bool = False, *args: Any, **kwargs: Any
    ) -> Any:
        return self.drop(original, input, p, training, *args, **kwargs)

    def forward(self, original: Function, layer: Any, *args: Any, **kwargs: Any) -> Any:
        """A dropout layer, or a layer that has dropout built in."""
        call = functools.partial(original, layer, *args, **kwargs)
        if hasattr(layer, "p"):
            return self._call(layer.training and layer.p, args[0] if args else kwargs.get("input"), call)
        return self._call(layer.training and layer.dropout, next(layer.parameters(), None), call)

    def bernoulli(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        return self._call(True, args[0] if args else kwargs.get("input"), functools.partial(original, *args, **kwargs))

    def bernoulli_(self, original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        """MKL's mask was copied by index. Single draws went by memory, as they do today."""
        p = args[0] if args else kwargs.get("p")
        if self._make is _mask_by_mkl or not self._is_wanted or is_opaque(tensor) or isinstance(p, torch.Tensor):
            return self.bernoulli(original, tensor, *args, **kwargs)
        self.bernoulli(original, tensor if tensor.is_contiguous() else in_memory_order(tensor), *args, **kwargs)
        return tensor

    def _call(self, draws: Any, tensor: Any, call: Callable[[], Any]) -> Any:
        # A traced or compiled graph would keep one mask for ever.
        if not (self._is_wanted and draws) or is_opaque(tensor) or tensor.device.type != "cpu":
            return call()
        if getattr(_thread, "is_decided", False):
            return call()
        _thread.is_decided = True
        try:
            with _mode_class()(self._make) as mode:
                result = call()
        finally:
            _thread.is_decided = False
        if mode.has_drawn:
            effects.note(self._shim)
        return result


@functools.lru_cache(maxsize=None)
def _mode_class() -> Any:
    """A dispatch mode, because recurrent and attention layers draw their masks where Python cannot reach."""
    from torch.utils._python_dispatch import TorchDispatchMode

    class OldMasks(TorchDispatchMode):
        def __init__(self, make: Function) -> None:
            super().__init__()
            self.make = make
            self.has_drawn = False

        def __torch_dispatch__(
            self, operator: Any, types: Any, args: Tuple[Any, ...] = (), kwargs: Optional[Dict[str, Any]] = None
        ) -> Any:
            kwargs = kwargs or {}
            if operator is torch.ops.aten.bernoulli_.float or operator is torch.ops.aten.bernoulli.p:
                tensor, p = args[0], args[1] if len(args) > 1 else 0.5  # torch leaves out a default
                if 0 <= p <= 1:
                    self.has_drawn = True
                    mask = self.make(tensor.numel(), p, kwargs.get("generator")).view(tensor.shape)
                    return mask.to(tensor.dtype) if operator is torch.ops.aten.bernoulli.p else tensor.copy_(mask)
            return operator(*args, **kwargs)

    return OldMasks


def _mask_by_mkl(count: int, p: float, generator: Any) -> Any:
    """One draw from torch's generator seeds MKL's, which gives every element."""
    numbers = torch.empty(count, dtype=torch.int64, device="cpu")
    numbers[:1] = int(draw_32_bits((), generator)) % _MODULUS or 1
    done = 1
    while done < count:
        more = min(done, count - done)
        torch.remainder(numbers[:more] * pow(_MULTIPLIER, done, _MODULUS), _MODULUS, out=numbers[done : done + more])
        done += more
    return (numbers.double() / _MODULUS).float() < p  # MKL compares in single precision


def mask_by_element(count: int, p: float, generator: Any) -> Any:
    """A tensor of probabilities never went to MKL."""
    return torch.bernoulli(torch.full((count,), p, dtype=torch.float64, device="cpu"), generator=generator)


by_mkl = Masks("dropout-stream", _mask_by_mkl, is_wanted=True)
by_element = Masks("dropout-stream-amd", mask_by_element, is_wanted=not is_intel())


def dropout(original: Function, input: Any, p: float = 0.5, *args: Any, **kwargs: Any) -> Any:
    if not args and "training" not in kwargs:
        effects.note("dropout-training")
        kwargs["training"] = False
    return original(input, p, *args, **kwargs)


def _as_batch(drop: Function, input: Any, is_drawn: Any) -> Any:
    if not (is_drawn and isinstance(input, torch.Tensor) and 2 <= input.dim() < 5):
        return drop(input)
    effects.note("dropout3d-batch")
    return drop(input[(..., *[None] * (5 - input.dim()))]).view(input.shape)


def drop_channels(original: Function, input: Any, p: float = 0.5, training: bool = True, *args: Any, **kw: Any) -> Any:
    return _as_batch(lambda input: original(input, p, training, *args, **kw), input, training and p)


def drop_channels_layer(original: Function, self: Any, input: Any) -> Any:
    return _as_batch(lambda input: original(self, input), input, self.training and self.p)
