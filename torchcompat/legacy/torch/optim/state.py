"""Optimizers' state: loaded, filled in by hand, or pickled along with the optimizer."""

import copy
from typing import Any, Dict

import torch

from torchcompat import effects
from torchcompat._typing import Function


def load_a_copy(original: Function, self: Any, state_dict: Dict[str, Any], *args: Any, **kwargs: Any) -> Any:
    if isinstance(state_dict, dict) and state_dict.get("state"):
        effects.note("optimizer-state-copy")
        state_dict = {**state_dict, "state": copy.deepcopy(state_dict["state"])}
    return original(self, state_dict, *args, **kwargs)


def step_with_numbers(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    if _counts_in_numbers(self):
        # torch converts an old state when it loads one, and knows which entries its release wants as tensors.
        base: Any = next(cls for cls in type(self).__mro__ if cls.__module__.startswith("torch.optim"))
        base.__setstate__(self, {})
        if not _counts_in_numbers(self):
            effects.note("optimizer-int-step")
    return original(self, *args, **kwargs)


def _counts_in_numbers(optimizer: Any) -> bool:
    states = optimizer.state.values()
    return any(type(state) is dict and "step" in state and type(state["step"]) is not torch.Tensor for state in states)


def restore(original: Function, self: Any, state: Dict[str, Any]) -> None:
    is_unpickled = not hasattr(self, "defaults")  # `load_state_dict` comes here too
    if is_unpickled and isinstance(self, torch.optim.Adagrad):
        for group in state.get("param_groups", ()):
            if "eps" not in group:
                effects.note("pickled-optimizer")
                group["eps"] = 1e-10  # a constant up to torch 1.2
    if is_unpickled and "defaults" not in state and state.get("param_groups"):
        effects.note("pickled-optimizer")
        self.defaults = {key: value for key, value in state["param_groups"][0].items() if key != "params"}
        if isinstance(self, (torch.optim.Adam, torch.optim.AdamW)):  # torch 1.12 and 1.13 look for these here
            self.defaults = {"capturable": False, "fused": False, **self.defaults}
    original(self, state)
