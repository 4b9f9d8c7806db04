"""What all modules have: names, modes, and the order of their children."""

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, Dict, List

import torch

from torchcompat import effects
from torchcompat._typing import Function


def update_sorted(original: Function, self: Any, modules: Any) -> None:
    is_plain = isinstance(modules, Mapping) and not isinstance(modules, (OrderedDict, torch.nn.ModuleDict))
    if is_plain and all(isinstance(key, str) for key in modules) and list(modules) != sorted(modules):
        effects.note("moduledict-order")
        modules = OrderedDict((key, modules[key]) for key in sorted(modules))
    original(self, modules)


def add_module(original: Function, self: Any, name: Any, module: Any) -> None:
    if isinstance(name, str) and "." in name and isinstance(module, torch.nn.Module):
        effects.note("dotted-module-name")
        self._modules[name] = module
    else:
        original(self, name, module)


def load_dotted_children(
    original: Function,
    self: Any,
    state_dict: Dict[str, Any],
    prefix: str,
    local_metadata: Any,
    strict: bool,
    missing_keys: List[str],
    unexpected_keys: List[str],
    error_msgs: List[str],
) -> None:
    """torch takes a key's child to end at the first dot, and so would call these children's keys unexpected."""
    known = len(unexpected_keys)
    original(self, state_dict, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs)
    dotted = tuple(f"{prefix}{name}." for name in self._modules if "." in name)
    if dotted:
        unexpected_keys[known:] = [key for key in unexpected_keys[known:] if not key.startswith(dotted)]


def train(original: Function, self: Any, mode: Any = True) -> Any:
    if not isinstance(mode, bool):
        effects.note("train-mode")
        mode = bool(mode)
    return original(self, mode)
