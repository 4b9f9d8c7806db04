"""Methods that changed, wrapped where the project looks them up."""

import functools
from types import MethodType, SimpleNamespace
from typing import Any, Dict, List, Optional, Sequence, Set

from torchcompat._typing import Function
from torchcompat.runtime import dynamo
from torchcompat.runtime.shim import Shim, find_class, implementations, stack


class ChangedMethods:
    def __init__(self, shims: List[Shim]) -> None:
        self._shims: Dict[str, List[Shim]] = {}
        for shim in shims:
            self._shims.setdefault(shim.name, []).append(shim)
        self._by_type: Dict[str, Dict[type, Optional[Function]]] = {name: {} for name in self._shims}
        self._patchable: Set[type] = set()  # whose instances may get a method of their own, as amp gives optimizers
        self._ids = {name: dynamo.ids_of(found) for name, found in self._shims.items()}
        self.names = frozenset(self._shims)

    def receiver(self, name: str, value: Any) -> Any:
        """What to look `name` up on: `value` itself, or an object that has the old method under that name."""
        if dynamo.is_tracing():
            return dynamo.untraced(self.receiver, name, value) if dynamo.breaks_graph(self._ids[name]) else value
        try:
            method = self._by_type[name][type(value)]
        except KeyError:
            return self._unfamiliar_receiver(name, value)
        except TypeError:  # a metaclass made the type unhashable, so it is none of a library's
            return value
        if method is None or (type(value) in self._patchable and name in vars(value)):
            return value
        return SimpleNamespace(**{name: MethodType(method, value)})

    def _unfamiliar_receiver(self, name: str, value: Any) -> Any:
        kind = type(value)
        if kind is super:  # super().zero_grad()
            instance, classes = value.__self__, value.__self_class__.__mro__
            method = self._wrap(name, classes[classes.index(value.__thisclass__) + 1 :])
            return SimpleNamespace(**{name: MethodType(method, instance)}) if method else value
        if issubclass(kind, type):  # Optimizer.zero_grad(self)
            method = self._wrap(name, value.__mro__)
            return SimpleNamespace(**{name: method}) if method else value
        method = self._by_type[name][kind] = self._wrap(name, kind.__mro__)
        if method and kind.__dictoffset__ and find_class("torch.Tensor") not in kind.__mro__:
            self._patchable.add(kind)
        return self.receiver(name, value)

    def _wrap(self, name: str, classes: Sequence[type]) -> Optional[Function]:
        """The method that a lookup through `classes` finds, inside its wrappers. None if it has not changed."""
        found = _look_up(name, classes)
        shims = []
        for shim in self._shims[name]:
            owner = find_class(shim.parent)
            if owner is not None and owner in classes and _look_up(name, owner.__mro__) is found:
                shims.append(shim)
        wrappers = implementations(shims)
        if not wrappers:
            return None
        method = stack(wrappers, found)
        functools.update_wrapper(method, found, updated=())
        vars(method)["__name__"] = name  # a bound method pickles by this name
        return method


def _look_up(name: str, classes: Sequence[type]) -> Any:
    return next((vars(cls)[name] for cls in classes if name in vars(cls)), None)
