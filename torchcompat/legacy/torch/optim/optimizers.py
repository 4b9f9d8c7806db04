"""Optimizers: what `zero_grad` leaves behind, Adam's arguments and formula, and old saved states."""

import math
import weakref
from numbers import Real
from types import MappingProxyType
from typing import Any, Callable, Dict, List, Tuple

import torch
from torch.nn import Module

from torchcompat import effects
from torchcompat.legacy.torch._placement import is_written_before
from torchcompat.versions import at_least

_HOOKED = ("step", "state_dict", "load_state_dict") if at_least("torch", "2.0") else ()
_HOOK_TABLES = [f"_optimizer_{method}_{when}_hooks" for method in _HOOKED for when in ("pre", "post")]


def zero_grad(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    """`zero_grad` of an optimizer or a module that leaves zeros, unless the caller says otherwise."""
    if args or kwargs:
        return original(self, *args, **kwargs)
    if isinstance(self, Module):
        parameters = self.parameters()
    else:
        parameters = (parameter for group in self.param_groups for parameter in group["params"])
    if any(parameter.grad is not None for parameter in parameters):
        effects.note("zero-grad")
    return original(self, set_to_none=False)


def complete_optimizer(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    """A method of `Optimizer`, for a subclass that never called its `__init__`."""
    if not hasattr(self, "defaults"):
        self.defaults = {}
        effects.note("optimizer-without-init")
    if _HOOK_TABLES and not hasattr(self, _HOOK_TABLES[0]):
        # On the class, since these methods make its `step` look for hooks in every instance.
        for table in _HOOK_TABLES:
            setattr(type(self), table, MappingProxyType({}))
        effects.note("optimizer-without-init")
    return original(self, *args, **kwargs)


def float_betas(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    """Adam's `__init__`, taking any real numbers for `betas`."""
    if "betas" in kwargs:
        kwargs["betas"] = _as_floats(kwargs["betas"])
    elif len(args) > 2:
        args = (*args[:2], _as_floats(args[2]), *args[3:])
    original(self, *args, **kwargs)


def _as_floats(betas: Any) -> Any:
    if all(isinstance(beta, float) for beta in betas) or not any(isinstance(beta, Real) for beta in betas):
        return betas
    effects.note("adam-betas")
    return tuple(float(beta) for beta in betas)


def step_with_old_epsilon(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    """Adam's `step` up to 1.2, which added `eps` before it corrected the second moment's bias.

    That equals today's step with a larger `eps`, by a factor that depends on how many steps a parameter has had.
    """
    groups = self.param_groups
    if any(isinstance(group, _Corrected) for group in groups):  # AdamW may inherit its step, and be wrapped twice
        return original(self, *args, **kwargs)
    self.param_groups = [part for group in groups for part in _with_corrected_epsilon(group, self.state)]
    try:
        effects.note("adam-epsilon")
        return original(self, *args, **kwargs)
    finally:
        self.param_groups = groups


class _Corrected(Dict[str, Any]):
    """The parameters of one group that have had the same number of steps."""


def _with_corrected_epsilon(group: Dict[str, Any], state: Dict[Any, Any]) -> List[_Corrected]:
    by_step: Dict[float, List[Any]] = {}
    for parameter in group["params"]:
        by_step.setdefault(float(state.get(parameter, {}).get("step", 0)) + 1, []).append(parameter)
    return [
        _Corrected(group, params=parameters, eps=group["eps"] / math.sqrt(1 - group["betas"][1] ** step))
        for step, parameters in by_step.items()
    ]


def load_adagrad_state(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
    """Adagrad's `load_state_dict`, for a state saved before `eps` was a setting."""
    original(self, *args, **kwargs)
    for group in self.param_groups:
        if "eps" not in group:
            group["eps"] = 1e-10  # the constant in the old formula
            effects.note("adagrad-state")


# For each optimizer: a gradient that holds its decay, and how often that had been edited by then.
_decayed: "weakref.WeakKeyDictionary[Any, Tuple[Any, int]]" = weakref.WeakKeyDictionary()


def step_with_decay_in_grad(original: Callable[..., Any], self: Any, closure: Any = None) -> Any:
    """The `step` of SGD up to 1.4, and of Adam from 1.0 to 1.4."""
    groups = [(group, group["weight_decay"]) for group in self.param_groups if group.get("weight_decay")]
    if not groups or isinstance(self, torch.optim.AdamW) or any(map(_has_later_option, self.param_groups)):
        return original(self, closure)
    if isinstance(self, torch.optim.Adam) and is_written_before("1.0"):
        return original(self, closure)
    loss = closure() if closure else None
    gradient, version = _decayed.pop(self, (None, 0))
    if gradient is not None and gradient._version == version + 1:  # one backward pass, and no clearing
        effects.note("weight-decay-grad")
    try:
        for group, decay in groups:
            parameters = [parameter for parameter in group["params"] if parameter.grad is not None]
            if parameters and not any(parameter.grad.is_sparse for parameter in parameters):
                _add_decay(parameters, decay)
                group["weight_decay"] = 0
                _decayed[self] = parameters[0].grad, parameters[0].grad._version
        original(self)
    finally:
        for group, decay in groups:
            group["weight_decay"] = decay
    return loss


def step_on_copies(original: Callable[..., Any], self: Any, closure: Any = None) -> Any:
    """Adam's `step` before 1.0, for the releases that add the decay to the gradient in place."""
    decayed = [parameter for group in self.param_groups if group["weight_decay"] for parameter in group["params"]]
    if not decayed:
        return original(self, closure)
    effects.note("adam-decay-copy")
    loss = closure() if closure else None
    kept = [(parameter, parameter.grad) for parameter in decayed if parameter.grad is not None]
    try:
        for parameter, gradient in kept:
            parameter.grad = gradient.clone()
        original(self)
    finally:
        for parameter, gradient in kept:
            parameter.grad = gradient
    return loss


def step_keeping_gradients(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    """SGD's `step` one parameter at a time, since the `foreach` form adds Nesterov's momentum to the gradients."""
    groups = [(group, group.get("foreach")) for group in self.param_groups if _may_edit_gradients(group)]
    try:
        for group, foreach in groups:
            if foreach or any(parameter.is_cuda for parameter in group["params"][:1]):
                effects.note("nesterov-grad")
            group["foreach"] = False
        return original(self, *args, **kwargs)
    finally:
        for group, foreach in groups:
            group["foreach"] = foreach


def _may_edit_gradients(group: Dict[str, Any]) -> bool:
    return bool(group.get("nesterov") and not group.get("weight_decay") and group.get("foreach") is not False)


def _has_later_option(group: Dict[str, Any]) -> bool:
    return any(group.get(name) for name in ("decoupled_weight_decay", "differentiable", "fused", "maximize"))


def _add_decay(parameters: List[Any], decay: float) -> None:
    gradients = [parameter.grad for parameter in parameters]
    with torch.no_grad():
        if parameters[0].is_cuda and hasattr(torch, "_foreach_zero_"):  # one launch for all, from torch 1.8
            torch._foreach_add_(gradients, parameters, alpha=decay)
        else:
            for gradient, parameter in zip(gradients, parameters):
                gradient.add_(parameter, alpha=decay)
