"""The run's parameters and buffers, under names that are the same on every torch."""

import collections
import weakref
from typing import Any, Counter, Dict, Iterator, List, Optional, Tuple

import torch

from torchcompat import frames

Tensors = Dict[str, Any]

_LONGEST_LIST = 100


class Models:
    """Holds everything weakly, so that tracing keeps no model alive."""

    def __init__(self) -> None:
        self._modules: Dict[int, Tuple[weakref.ref[Any], str]] = {}
        self._loose: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()
        self._kinds: Counter[str] = collections.Counter()

    def name_of(self, module: Any) -> Optional[str]:
        reference, name = self._modules.get(id(module), (None, None))
        return name if reference and reference() is module else None

    def add(self, module: Any) -> Tuple[str, Tensors]:
        """Name a module that was called from outside any other. Returns also the tensors that are new with it."""
        name = kind_of(module)
        if not any(True for _ in _owned(module, name)):  # a criterion, which may be made anew for each call
            return name, {}
        self._kinds[name] += 1
        name += f"#{self._kinds[name]}" if self._kinds[name] > 1 else ""
        known = {id(tensor) for tensor in self.tensors().values()}
        self._modules[id(module)] = weakref.ref(module), name
        return name, {key: tensor for key, tensor in _owned(module, name) if id(tensor) not in known}

    def add_loose(self, candidates: Tensors) -> Tensors:
        """Take in those that belong to no known module, and return them."""
        known = {id(tensor) for tensor in self.tensors().values()}
        new = {name: tensor for name, tensor in candidates.items() if id(tensor) not in known}
        self._loose.update(new)
        return new

    def tensors(self) -> Tensors:
        """Each once, under the name that it had first."""
        named: List[Tuple[str, Any]] = list(self._loose.items())
        for reference, name in list(self._modules.values()):
            module = reference()
            if module is not None:
                named += _owned(module, name)
        first = {id(tensor): (name, tensor) for name, tensor in reversed(named)}
        return {name: tensor for name, tensor in named if first[id(tensor)][0] == name}


def kind_of(module: Any) -> str:
    """The name of its class, but for those that TorchScript makes, which each release names differently."""
    return "ScriptModule" if type(module).__module__.startswith("torch.jit") else type(module).__name__


def is_parameter(tensor: Any) -> bool:
    return isinstance(tensor, torch.nn.Parameter) or bool(tensor.requires_grad and tensor.is_leaf)


def is_ready(tensor: Any) -> bool:
    """False for what a lazy module has yet to fill."""
    return not type(tensor).__name__.startswith("Uninitialized")


def variables() -> Tensors:
    """The tensors that need a gradient among the variables of the running code, for a model that is no module."""
    found: Dict[int, Tuple[str, Any]] = {}
    for frame in frames.outward():
        if frames.package_of(frame) not in ("torch", "torchcompat", "runpy"):
            for name, value in _members({**frame.f_globals, **frame.f_locals}):
                if issubclass(type(value), torch.Tensor) and value.requires_grad and value.is_leaf:
                    found[id(value)] = min(found.get(id(value), (name, value)), (name, value), key=_brevity)
    return dict(sorted(found.values(), key=_brevity))


def _brevity(named: Tuple[str, Any]) -> Tuple[int, str]:
    return len(named[0]), named[0]


def _members(namespace: Dict[str, Any]) -> Iterator[Tuple[str, Any]]:
    for name, value in namespace.items():
        if not name.isidentifier():  # the runtime's own
            continue
        yield name, value
        if type(value) in (list, tuple, dict) and len(value) <= _LONGEST_LIST:
            items = value.items() if type(value) is dict else enumerate(value)
            yield from ((f"{name}[{key!r}]", item) for key, item in items if isinstance(key, (int, str)))
        elif name == "self":
            yield from ((f"self.{key}", item) for key, item in getattr(value, "__dict__", {}).items())


def _owned(module: Any, prefix: str) -> Iterator[Tuple[str, Any]]:
    # Not the module's own methods, which a project may have given other meanings.
    for members in (torch.nn.Module.named_parameters, torch.nn.Module.named_buffers):
        yield from ((f"{prefix}.{name}", tensor) for name, tensor in members(module) if is_ready(tensor))
