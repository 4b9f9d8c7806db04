"""Methods and properties that are gone from a class, given back to the project alone."""

import contextlib
import functools
from types import ModuleType
from typing import Any, List

from torchcompat import effects, frames
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.shims import catching
from torchcompat.runtime.shims.shim import Shim
from torchcompat.source.project import Project


def install(shims: List[Shim], project: Project) -> None:
    for shim in shims:
        when_imported(shim.parent.rpartition(".")[0], functools.partial(_add, shim, project))


def _add(shim: Shim, project: Project, module: ModuleType) -> None:
    cls = getattr(module, shim.parent.rpartition(".")[2], None)
    if cls is not None and not any(shim.name in vars(base) for base in cls.__mro__) and shim.is_needed():
        stand_in = shim.implementation()
        kind = _Assignable if getattr(stand_in, "fset", None) else _Readable
        setattr(cls, shim.name, kind(shim, stand_in, project))


class _Readable:
    """To any other code the attribute stays gone, since libraries tell releases apart with `hasattr`."""

    def __init__(self, shim: Shim, stand_in: Any, project: Project) -> None:
        self._shim = shim
        self._stand_in = stand_in
        self._project = project

    def __get__(self, instance: Any, owner: type) -> Any:
        name = self._shim.name
        if (
            instance is not None
            and hasattr(owner, "__getattr__")
            and catching.is_doubtful_in(self._shim.record, frames.caller())
        ):
            with contextlib.suppress(AttributeError):  # later code may have given the free name to a column
                return instance.__getattr__(name)
        if self._is_used_by_project():
            return self._stand_in.__get__(instance, owner)
        if instance is not None and name in getattr(instance, "__dict__", ()):
            return vars(instance)[name]
        raise AttributeError(f"{owner.__name__!r} object has no attribute {name!r}")

    def _is_used_by_project(self) -> bool:
        frame = frames.caller()
        is_project = frame is not None and self._project.contains(frame.f_code.co_filename)
        is_project = is_project and not catching.is_probed(self._shim.record, self._shim.name, frame)
        if is_project:
            effects.note(self._shim.record.id)
        return is_project


class _Assignable(_Readable):
    def __set__(self, instance: Any, value: Any) -> None:
        if self._is_used_by_project():
            self._stand_in.__set__(instance, value)
        else:
            vars(instance)[self._shim.name] = value
