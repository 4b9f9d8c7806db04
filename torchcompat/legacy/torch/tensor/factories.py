"""Functions that make tensors, with their old defaults."""

import numbers
from typing import Any, Callable

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_integer_tensor


def with_100_steps(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if len(args) < 3 and "steps" not in kwargs:
        effects.note("linspace-steps")
        kwargs["steps"] = 100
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
