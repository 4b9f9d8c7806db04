"""Names that changed, swapped where the project reads them.

A name is known by the identity of its value, so it does not matter by which route the project reached it.
"""

import sys
from types import FunctionType
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

from torchcompat import context, effects
from torchcompat.catalog.rules import Replaced
from torchcompat.runtime.shims import dynamo
from torchcompat.runtime.shims.shim import Shim
from torchcompat.runtime.shims.wrapped import is_patch, wrap
from torchcompat.source.project import Project

_ABSENT = object()


class _Swap(NamedTuple):
    original: Any  # held, so that its id stays its own
    result: Any
    replaced_by: Optional[str]


class ChangedNames:
    def __init__(self, shims: List[Shim], project: Project) -> None:
        self._project = project
        self._shims: Dict[str, List[Tuple[str, Shim]]] = {}
        for shim in shims:
            self._shims.setdefault(shim.name, []).append((shim.parent, shim))
        self._parents = {name: list(dict(found)) for name, found in self._shims.items()}
        self._known: Dict[str, Dict[int, _Swap]] = {name: {} for name in self._shims}
        self._ids = {name: dynamo.ids_of([shim for _, shim in found]) for name, found in self._shims.items()}
        self.names = frozenset(self._shims)

    def swap(self, name: str, value: Any) -> Any:
        """What the project gets in place of `value`, which it found under `name`."""
        if name not in self._ids:
            return value
        if dynamo.is_tracing():
            return dynamo.untraced(self.swap, name, value) if dynamo.breaks_graph(self._ids[name]) else value
        known = self._known[name].get(id(value))
        if known is None:
            for parent in self._parents[name]:  # most values under such a name are attributes of other objects
                module = sys.modules.get(parent)
                if module is not None and module.__dict__.get(name, value) is value:
                    break
            else:
                return value
            shims = [shim for parent, shim in self._shims[name] if self._holds(parent, name, value)]
            if not shims or is_patch(value, self._project):
                return value
            known = _build(name, value, shims)
            if not any(isinstance(shim.rule, Replaced) and shim.record.reads_version for shim in shims):
                self._known[name][id(value)] = known  # else the next caller may be of another version
        if known.replaced_by:
            effects.note(known.replaced_by)
        return known.result

    def _holds(self, parent: str, name: str, value: Any) -> bool:
        module = sys.modules.get(parent)
        if module is None:
            return False
        held = vars(module).get(name, _ABSENT)
        if held is _ABSENT:
            held = context.current.restored_names.get(f"{parent}.{name}", _ABSENT)
        if held is _ABSENT and type(value) is FunctionType and str(value.__module__).startswith(parent.split(".")[0]):
            held = getattr(module, name, _ABSENT)  # a package that loads its functions lazily
        return held is value


def _build(name: str, value: Any, shims: List[Shim]) -> _Swap:
    result, replaced_by = value, None
    for shim in shims:
        if isinstance(shim.rule, Replaced) and shim.is_needed():
            result = context.call_as_of(shim.written_for, shim.implementation)
            replaced_by = None if result is value else shim.record.id
            break
    return _Swap(value, wrap(result, [shim for shim in shims if not isinstance(shim.rule, Replaced)]), replaced_by)
