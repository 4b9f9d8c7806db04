"""What `backward` accepted: its arguments, and edits of the weights since the forward pass."""

import contextlib
from types import SimpleNamespace
from typing import Any, Iterator, List, Tuple

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch.autograd import _unseen_edits


def step_unseen(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    """An optimizer's `step`, which changed `.data`, so that autograd saw no edit."""
    if _unseen_edits.CAN_HIDE:
        parameters = [parameter for group in self.param_groups for parameter in group["params"]]
        return _unseen_edits.hide(self, parameters, lambda: original(self, *args, **kwargs))
    if any(args) or any(kwargs.values()):  # a closure gives its gradients to the real parameters
        return original(self, *args, **kwargs)
    _unseen_edits.record(self, [parameter for group in self.param_groups for parameter in group["params"]])
    with _data_as_parameters(self):
        return original(self, *args, **kwargs)


@contextlib.contextmanager
def _data_as_parameters(optimizer: Any) -> Iterator[None]:
    def alias_of(parameter: Any) -> Any:
        if parameter.grad is None:
            return parameter
        aliases.append(parameter.data)
        aliases[-1].grad = parameter.grad
        optimizer.state[aliases[-1]] = optimizer.state[parameter]
        return aliases[-1]

    aliases: List[Any] = []
    groups = [(group, group["params"]) for group in optimizer.param_groups]
    try:
        for group, parameters in groups:
            group["params"] = list(map(alias_of, parameters))
        yield
    finally:
        for group, parameters in groups:
            group["params"] = parameters
        for alias in aliases:
            del optimizer.state[alias]


def load_unseen(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    if not _unseen_edits.CAN_HIDE:
        return original(self, *args, **kwargs)
    return _unseen_edits.hide(self, [*self.parameters(), *self.buffers()], lambda: original(self, *args, **kwargs))


def watch_backward(original: Function, *args: Any, **kwargs: Any) -> Any:
    if _unseen_edits.are_needed_by(_as_tuple(args[0] if args else kwargs.get("outputs", kwargs.get("tensors")))):
        effects.note("step-before-backward")
    return original(*args, **kwargs)


def _as_tuple(value: Any) -> Tuple[Any, ...]:
    return tuple(value) if isinstance(value, (list, tuple)) else (value,)


def _summed_to(output: Any, gradient: Any) -> Any:
    if not (isinstance(output, torch.Tensor) and isinstance(gradient, torch.Tensor)):
        return gradient
    if getattr(output, "is_nested", False) or output.shape == gradient.shape or output.dim() > gradient.dim():
        return gradient
    if any(length not in (1, given) for length, given in zip(output.shape[::-1], gradient.shape[::-1])):
        return gradient
    effects.note("gradient-shape")
    return gradient.sum_to_size(output.shape)


def _each_summed(outputs: Any, gradients: Any) -> Any:
    if gradients is None or len(_as_tuple(outputs)) != len(_as_tuple(gradients)):
        return gradients
    if not all(gradient is None or isinstance(gradient, torch.Tensor) for gradient in _as_tuple(gradients)):
        return gradients
    return tuple(map(_summed_to, _as_tuple(outputs), _as_tuple(gradients)))


def backward_any_shape(original: Function, self: Any, gradient: Any = None, *args: Any, **kwargs: Any) -> Any:
    return original(self, _summed_to(self, gradient), *args, **kwargs)


def backward_of_several(original: Function, tensors: Any, grad_tensors: Any = None, *args: Any, **kwargs: Any) -> Any:
    return original(tensors, _each_summed(tensors, grad_tensors), *args, **kwargs)


def grad_any_shape(
    original: Function, outputs: Any, inputs: Any, grad_outputs: Any = None, *args: Any, **kwargs: Any
) -> Any:
    if not kwargs.get("is_grads_batched") and len(args) < 5:  # which, by name or by place, means a further dimension
        grad_outputs = _each_summed(outputs, grad_outputs)
    return original(outputs, inputs, grad_outputs, *args, **kwargs)


def retain_graph(original: Function, *args: Any, **kwargs: Any) -> Any:
    if "retain_variables" in kwargs:
        effects.note("retain-variables")
        kwargs["retain_graph"] = kwargs.pop("retain_variables")
    return original(*args, **kwargs)


def sparse_data(original: Function, gradient: Any) -> Any:
    """For `x.grad.data`, whose edits reached a sparse gradient."""
    if not (isinstance(gradient, torch.Tensor) and gradient.is_sparse) or gradient.requires_grad:
        return original(gradient)
    effects.note("sparse-grad-data")
    return SimpleNamespace(data=gradient)
