"""Methods that changed, wrapped where the project looks them up."""

import functools
import weakref
from types import MethodType, SimpleNamespace
from typing import Any, Dict, List, Optional, Sequence, Tuple

from torchcompat._typing import Function
from torchcompat.runtime.shims import dynamo
from torchcompat.runtime.shims.shim import Shim, find_class, stack
from torchcompat.runtime.shims.wrapped import is_patch, wrap
from torchcompat.source.project import Project


class ChangedMethods:
    def __init__(self, shims: List[Shim], project: Project) -> None:
        self._project = project
        self._shims: Dict[str, List[Shim]] = {}
        for shim in shims:
            self._shims.setdefault(shim.name, []).append(shim)
        # By the id of a class: the id of what it had under the name, and that inside its wrappers; None if no shim is
        # about it. Ids, so that a class which is defined in a function can be freed.
        self._by_type: Dict[str, Dict[int, Optional[Tuple[int, Any]]]] = {name: {} for name in self._shims}
        self._wrapped: Dict[Tuple[Any, ...], Any] = {}
        self._ids = {name: dynamo.ids_of(found) for name, found in self._shims.items()}
        self.names = frozenset(self._shims)

    def receiver(self, name: str, value: Any) -> Any:
        """What to look `name` up on: `value` itself, or an object that has the old method under that name."""
        if name not in self._ids:
            return value
        if dynamo.is_tracing():
            return dynamo.untraced(self.receiver, name, value) if dynamo.breaks_graph(self._ids[name]) else value
        kind = type(value)
        try:
            known = self._by_type[name][id(kind)]
        except KeyError:
            return self._uncached_receiver(name, value)
        if known is None:
            return value
        found, method = known
        if id(getattr(kind, name, None)) != found:  # it was patched since
            return self._uncached_receiver(name, value)
        return value if method is None else _bound(name, method, value)

    def _uncached_receiver(self, name: str, value: Any) -> Any:
        kind = type(value)
        if kind is super:  # super().zero_grad()
            instance, classes = value.__self__, value.__self_class__.__mro__
            method = self._wrap(name, classes[classes.index(value.__thisclass__) + 1 :])
            return SimpleNamespace(**{name: MethodType(method, instance)}) if method else value
        if issubclass(kind, type):  # Optimizer.zero_grad(self)
            method = self._wrap(name, value.__mro__)
            return SimpleNamespace(**{name: method}) if method else value
        method = self._wrap(name, kind.__mro__)
        is_concerned = any(find_class(shim.parent) in kind.__mro__ for shim in self._shims[name])
        if id(kind) not in self._by_type[name]:
            weakref.finalize(kind, self._by_type[name].pop, id(kind), None).atexit = False
        self._by_type[name][id(kind)] = (id(getattr(kind, name, None)), method) if is_concerned else None
        return value if method is None else _bound(name, method, value)

    def _wrap(self, name: str, classes: Sequence[type]) -> Optional[Function]:
        """The method that a lookup through `classes` finds, inside its wrappers. None if it has not changed."""
        found = _look_up(name, classes)
        shims = []
        for shim in self._shims[name]:
            owner = find_class(shim.parent)
            if owner is not None and owner in classes and _look_up(name, owner.__mro__) is found and shim.is_needed():
                shims.append(shim)
        if not shims or is_patch(found, self._project):
            return None
        key = (id(found), *shims)
        if key not in self._wrapped:
            self._wrapped[key] = functools.partial(stack(shims, None)) if found is None else wrap(found, shims)
            if found is None:
                vars(self._wrapped[key])["__name__"] = name  # a bound method pickles by this name
        return self._wrapped[key]  # type: ignore[no-any-return]


def _bound(name: str, method: Function, value: Any) -> Any:
    if name in getattr(value, "__dict__", ()):  # a flag on a tensor, or a method that amp gave an optimizer
        return value
    holder = SimpleNamespace()
    setattr(holder, name, MethodType(method, value))
    return holder


def _look_up(name: str, classes: Sequence[type]) -> Any:
    return next((vars(cls)[name] for cls in classes if name in vars(cls)), None)
