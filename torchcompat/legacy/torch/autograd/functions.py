"""Autograd functions that are instances, with `forward` and `backward` as ordinary methods."""

import functools
import inspect
from operator import attrgetter
from typing import Any, Callable

from torch.autograd.function import Function, once_differentiable

from torchcompat import effects

_OF_THE_CONTEXT = (
    "mark_dirty",
    "mark_non_differentiable",
    "needs_input_grad",
    "save_for_backward",
    "saved_tensors",
    "saved_variables",
)


def call_instance(original: Callable[..., Any], self: Any, *inputs: Any, **kwargs: Any) -> Any:
    if kwargs or isinstance(inspect.getattr_static(self, "forward"), (staticmethod, classmethod)):
        return original(self, *inputs, **kwargs)  # this never worked
    effects.note("legacy-function")
    legacy: Any = type(self)
    return _bridge(legacy).apply(*inputs, self)


# Bounded, because some code defines its class anew for each call.
@functools.lru_cache(maxsize=256)
def _bridge(legacy: Any) -> Any:
    """A function of today's kind that runs the instance given as its last argument."""
    # The instance was also the graph's node. Its twin has the same attributes, and asks a real node for the rest.
    forwarded = {name: property(attrgetter(f"_context.{name}")) for name in _OF_THE_CONTEXT}
    forwarded["needs_input_grad"] = property(lambda twin: twin._context.needs_input_grad[:-1])
    twin_class = type(legacy)(legacy.__name__, (legacy,), {"__slots__": ("_context",), **forwarded})

    def twin_for(context: Any) -> Any:
        twin = Function.__new__(twin_class)
        twin.__dict__, twin._context = vars(context.instance), context
        return twin

    def forward(context: Any, *arguments: Any) -> Any:
        context.instance = arguments[-1]
        needed = zip(arguments, context.needs_input_grad)
        context.zeros = [input.new_zeros(()).expand(input.shape) if is_needed else None for input, is_needed in needed]
        return twin_for(context).forward(*arguments[:-1])

    def backward(context: Any, *output_gradients: Any) -> Any:
        gradients = twin_for(context).backward(*output_gradients)
        given = [*gradients, None] if isinstance(gradients, tuple) else [gradients, None]
        for place, (gradient, zeros) in enumerate(zip(given, context.zeros)):
            if gradient is None and zeros is not None:  # None meant zeros, and now means no gradient at all
                given[place] = zeros.clone()
        return tuple(given)

    methods = {"forward": staticmethod(forward), "backward": staticmethod(once_differentiable(backward))}
    return type(Function)(legacy.__name__, (Function,), methods)
