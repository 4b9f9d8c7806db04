"""Names that changed, swapped where the project reads them.

A name is known by the identity of its value, so it does not matter by which route the project reached it.
"""

import functools
import operator
import sys
from types import FunctionType
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Tuple

from torchcompat import effects
from torchcompat.catalog.rules import Replaced
from torchcompat.runtime import dynamo
from torchcompat.runtime.shim import Shim, implementations, stack

_ABSENT = object()


class WrappedFunction:
    """A library's function inside its wrappers. It compares, hashes and pickles as the function itself."""

    def __init__(self, name: str, original: Any, call: Callable[..., Any]) -> None:
        functools.update_wrapper(self, original, updated=())
        self.__wrapped__ = original
        self._name = name
        self._call = call

    def __call__(*args: Any, **kwargs: Any) -> Any:  # no `self`, which some of torch's functions take as a keyword
        return args[0]._call(*args[1:], **kwargs)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        binds = instance is not None and isinstance(self.__wrapped__, FunctionType)
        return functools.partial(self, instance) if binds else self

    def __getattr__(self, name: str) -> Any:
        if name == "__wrapped__":  # a copy that is still being built
            raise AttributeError(name)
        return getattr(self.__wrapped__, name)

    def __eq__(self, other: object) -> bool:
        return unwrapped(other) is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __deepcopy__(self, memo: Any) -> "WrappedFunction":
        return self

    def __reduce__(self) -> Tuple[Any, ...]:
        from multiprocessing.context import get_spawning_popen

        if get_spawning_popen():  # on its way to a worker, not to a file
            return _swap_in_worker, (self._name, self.__wrapped__)
        return operator.getitem, ((self.__wrapped__,), 0)


def _swap_in_worker(name: str, function: Any) -> Any:
    return __torchcompat__.swap(name, function)  # type: ignore[name-defined]  # noqa: F821


def unwrapped(value: Any) -> Any:
    return value.__wrapped__ if type(value) is WrappedFunction else value


class _Swap(NamedTuple):
    original: Any  # held, so that its id stays its own
    result: Any
    replaced_by: Optional[str]


class ChangedNames:
    def __init__(self, shims: List[Shim], served: Dict[str, Any]) -> None:
        self._served = served
        self._shims: Dict[str, List[Tuple[str, Shim]]] = {}
        for shim in shims:
            self._shims.setdefault(shim.name, []).append((shim.parent, shim))
        self._known: Dict[str, Dict[int, _Swap]] = {name: {} for name in self._shims}
        self._ids = {name: dynamo.ids_of([shim for _, shim in found]) for name, found in self._shims.items()}
        self.names = frozenset(self._shims)

    def swap(self, name: str, value: Any) -> Any:
        """What the project gets in place of `value`, which it found under `name`."""
        if dynamo.is_tracing():
            return dynamo.untraced(self.swap, name, value) if dynamo.breaks_graph(self._ids[name]) else value
        known = self._known[name].get(id(value))
        if known is None:
            shims = [shim for parent, shim in self._shims[name] if self._holds(parent, name, value)]
            if not shims:
                return value
            known = self._known[name][id(value)] = _build(name, value, shims)
        if known.replaced_by:
            effects.note(known.replaced_by)
        return known.result

    def _holds(self, parent: str, name: str, value: Any) -> bool:
        module = sys.modules.get(parent)
        if module is None:
            return False
        held = vars(module).get(name, _ABSENT)
        if held is _ABSENT:
            held = self._served.get(f"{parent}.{name}", _ABSENT)
        if held is _ABSENT and type(value) is FunctionType and str(value.__module__).startswith(parent):
            held = getattr(module, name, _ABSENT)  # a package that loads its functions lazily
        return held is value


def _build(name: str, value: Any, shims: List[Shim]) -> _Swap:
    if type(value) is WrappedFunction:  # the project put it back into the library's module
        return _Swap(value, value, None)
    result, replaced_by = value, None
    for shim in shims:
        if isinstance(shim.rule, Replaced) and shim.is_needed():
            result = shim.implementation()
            replaced_by = None if result is value else shim.record.id
            break
    wrappers = implementations(shim for shim in shims if not isinstance(shim.rule, Replaced))
    if wrappers:
        result = WrappedFunction(name, result, stack(wrappers, result))
    return _Swap(value, result, replaced_by)
