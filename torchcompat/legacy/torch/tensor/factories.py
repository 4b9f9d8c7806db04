"""Functions that make tensors, with their old defaults."""

import numbers
from typing import Any, Callable

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import INTEGERS, is_integer_tensor
from torchcompat.legacy.torch.cuda import GpuType


def with_100_steps(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if (args[2] if args[2:] else kwargs.get("steps")) is None:
        effects.note("linspace-steps")
        args, kwargs = ((*args[:2], 100, *args[3:]), kwargs) if args[2:] else (args, {**kwargs, "steps": 100})
    return original(*args, **kwargs)


def full(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`torch.full` had the default float dtype whatever it was filled with."""
    if kwargs.get("dtype") is not None or kwargs.get("out") is not None:
        return original(*args, **kwargs)
    fill = args[1] if len(args) > 1 else kwargs.get("fill_value")
    if isinstance(fill, numbers.Integral) or is_integer_tensor(fill):
        effects.note("full-dtype")
        kwargs["dtype"] = torch.get_default_dtype()
    return original(*args, **kwargs)


_REFUSALS = ("can be converted to an index", "cannot be interpreted as an integer", "without overflow")


def from_any_numbers(original: Function, constructor: Any) -> Any:
    """`torch.LongTensor` and the like cut every item to an integer, and let it wrap around."""
    construct = original(constructor)
    kind = constructor.on_cpu if type(constructor) is GpuType else constructor
    if kind is not torch.tensor and not isinstance(kind, type(torch.LongTensor)):
        return construct

    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return construct(*args, **kwargs)
        except (TypeError, RuntimeError) as error:
            dtype = kwargs.get("dtype") or getattr(constructor, "dtype", None)
            is_list = len(args) == 1 and isinstance(args[0], (list, tuple))
            if not (is_list and dtype in INTEGERS and any(text in str(error) for text in _REFUSALS)):
                raise
        effects.note("integer-constructor")
        return construct(torch.tensor(_integers(args[0]), device="cpu").to(dtype).tolist(), **kwargs)

    return call


def _integers(data: Any) -> Any:
    is_array = getattr(data, "ndim", 0) and not isinstance(data, torch.Tensor)
    return [_integers(item) for item in data] if is_array or isinstance(data, (list, tuple)) else int(data)
