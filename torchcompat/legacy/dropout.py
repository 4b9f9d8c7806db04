"""Dropout's old masks for a seed, and its old result when it drops nothing."""

import functools
from typing import Any, Callable, Dict, Optional, Tuple

import torch

from torchcompat import effects
from torchcompat.legacy.streams import draw_32_bits

Original = Callable[..., Any]

# MKL's generator MCG31: each number is the last one times the multiplier, modulo a prime.
_MULTIPLIER = 1132489760
_MODULUS = 2**31 - 1


def drop(original: Original, input: Any, p: float = 0.5, training: bool = True, *args: Any, **kwargs: Any) -> Any:
    """The functions `dropout`, `dropout2d` and their kin."""
    return _with_old_masks(training and p and _is_on_cpu(input), original, input, p, training, *args, **kwargs)


def drop_alpha(original: Original, input: Any, p: float = 0.5, training: bool = False, *args: Any, **kw: Any) -> Any:
    return drop(original, input, p, training, *args, **kw)


def forward(original: Original, self: Any, *args: Any, **kwargs: Any) -> Any:
    """A dropout layer, or a layer that has dropout built in."""
    if hasattr(self, "p"):
        draws = self.training and self.p and _is_on_cpu(args[0] if args else kwargs.get("input"))
    else:
        draws = self.training and self.dropout and _is_on_cpu(next(self.parameters(), None))
    return _with_old_masks(draws, original, self, *args, **kwargs)


def bernoulli(original: Original, *args: Any, **kwargs: Any) -> Any:
    return _with_old_masks(_is_on_cpu(args[0] if args else kwargs.get("input")), original, *args, **kwargs)


def new_tensor(original: Original, input: Any, *args: Any, **kwargs: Any) -> Any:
    result = original(input, *args, **kwargs)
    if result is not input or not isinstance(input, torch.nn.Parameter):
        return result
    effects.note("dropout-parameter")
    return input.view_as(input)


def _is_on_cpu(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.device.type == "cpu"


def _with_old_masks(draws: Any, original: Original, *args: Any, **kwargs: Any) -> Any:
    # A traced or compiled graph would keep one mask for ever, and a build without MKL never drew this way.
    if not draws or torch.compiler.is_compiling() or torch.jit.is_tracing() or not torch.backends.mkl.is_available():
        return original(*args, **kwargs)
    with _old_masks()() as mode:
        result = original(*args, **kwargs)
    if mode.has_drawn:
        effects.note("dropout-stream")
    return result


@functools.lru_cache(maxsize=None)
def _old_masks() -> Any:
    """A dispatch mode, because recurrent and attention layers draw their masks where Python cannot reach."""
    from torch.utils._python_dispatch import TorchDispatchMode

    class OldMasks(TorchDispatchMode):
        has_drawn = False

        def __torch_dispatch__(
            self, operator: Any, types: Any, args: Tuple[Any, ...] = (), kwargs: Optional[Dict[str, Any]] = None
        ) -> Any:
            kwargs = kwargs or {}
            if operator is torch.ops.aten.bernoulli_.float or operator is torch.ops.aten.bernoulli.p:
                tensor, p = args[0], args[1] if len(args) > 1 else 0.5  # torch leaves out a default
                if 0 <= p <= 1 and tensor.numel():
                    self.has_drawn = True
                    mask = _mask(tensor.numel(), p, kwargs.get("generator")).view(tensor.shape)
                    return mask.to(tensor.dtype) if operator is torch.ops.aten.bernoulli.p else tensor.copy_(mask)
            return operator(*args, **kwargs)

    return OldMasks


def _mask(count: int, p: float, generator: Any) -> Any:
    """One draw from torch's generator seeds MKL's, which gives every element."""
    numbers = torch.empty(count, dtype=torch.int64, device="cpu")
    numbers[0] = int(draw_32_bits((), generator or torch.default_generator)) % _MODULUS or 1
    done = 1
    while done < count:
        more = min(done, count - done)
        torch.remainder(numbers[:more] * pow(_MULTIPLIER, done, _MODULUS), _MODULUS, out=numbers[done : done + more])
        done += more
    return numbers.float() / _MODULUS <= p
