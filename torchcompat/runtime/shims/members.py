"""Constructors and `forward` methods, which the project calls without naming them.

The real class gets the wrapper, so that `isinstance` and pickles stay as they are, and the wrapper asks who called.
"""

import functools
import sys
from types import FrameType, FunctionType, ModuleType
from typing import Any, Callable, Dict, List, Tuple

from torchcompat import context, frames
from torchcompat.effects import run_while_compiling
from torchcompat.folders import STANDARD_LIBRARY, below
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.shims import dynamo
from torchcompat.runtime.shims.shim import Shim, stack
from torchcompat.source.project import Project

_ITERATING = ("__iter__", "__next__", "__len__")
_CO_GENERATOR = 0x20  # `inspect` has it too, but is slow to import


def install(shims: List[Shim], project: Project) -> None:
    """Fixed files call this too, each with its own shims, so a class may get more of them later."""
    for shim in shims:
        target = shim.rule.target
        is_new = target not in context.current.patched_members
        stacked = context.current.patched_members.setdefault(target, [])
        if shim not in stacked:
            stacked.append(shim)
            stacked.sort(key=lambda each: each.record.stacking_order)
        if is_new:
            when_imported(target.rsplit(".", 2)[0], functools.partial(_patch, stacked, project))


def rebind(namespace: Dict[str, Any]) -> None:
    """Give a file the patched form of the functions that it imported by name before they were patched."""
    for name, value in list(namespace.items()):
        if type(value) is FunctionType and f"{value.__module__}.{value.__name__}" in context.current.patched_members:
            patched = getattr(sys.modules[value.__module__], value.__name__)
            if getattr(patched, "__wrapped__", None) is value:
                namespace[name] = patched


def _patch(shims: List[Shim], project: Project, module: ModuleType) -> None:
    target = shims[0].rule.target
    path, class_name, name = target.rsplit(".", 2)
    cls: Any = getattr(module, class_name, None)
    if cls is None or not hasattr(cls, name):
        return
    intermediaries = () if getattr(shims[0].rule, "direct", False) else (path.partition(".")[0], "torch", "torchvision")
    original = getattr(cls, name) if name in vars(cls) else _inherited(cls, name)

    stacks: Dict[int, Callable[..., Any]] = {}  # by the number of shims, which may grow

    def choose() -> Any:
        if dynamo.is_tracing():
            return dynamo.untraced(choose) if _breaks_graph(target) else original
        if not _is_called_by(project, intermediaries):
            return original
        if len(shims) not in stacks:
            stacks[len(shims)] = stack(shims, original)
        return stacks[len(shims)]

    def member(*args: Any, **kwargs: Any) -> Any:
        return choose()(*args, **kwargs)

    # TorchScript reads the source of `__wrapped__`, but resolves its names in the globals of the outer function.
    today = getattr(cls, name)
    patched = FunctionType(member.__code__, getattr(today, "__globals__", {}), name, None, member.__closure__)
    functools.update_wrapper(patched, today)
    is_static = isinstance(vars(cls).get(name), (staticmethod, classmethod)) or name == "__new__"
    setattr(cls, name, staticmethod(patched) if is_static else patched)


@run_while_compiling
def _breaks_graph(target: str) -> bool:
    return dynamo.breaks_graph(dynamo.ids_of(context.current.patched_members[target]))


def _inherited(cls: Any, name: str) -> Callable[..., Any]:
    def call_next(self: Any, *args: Any, **kwargs: Any) -> Any:
        method = getattr(super(cls, self), name)
        return method(self, *args, **kwargs) if name == "__new__" else method(*args, **kwargs)

    return call_next


def _is_called_by(project: Project, intermediaries: Tuple[str, ...]) -> bool:
    """Whether the first frame outside the standard library and the packages `intermediaries` is the project's."""

    def decides(frame: FrameType) -> bool:
        file = frame.f_code.co_filename
        return project.contains(file) or not (
            _is_intermediary(file, frames.package_of(frame), intermediaries)
            or (intermediaries and _only_iterates(frame))
        )

    frame = frames.caller(decides)
    return frame is None or project.contains(frame.f_code.co_filename)  # None: a thread or worker that torch started


def _only_iterates(frame: FrameType) -> bool:
    """As a progress bar or a prefetcher does, between the project and its loader."""
    return bool(frame.f_code.co_flags & _CO_GENERATOR) or frame.f_code.co_name in _ITERATING


@functools.lru_cache(maxsize=None)
def _is_intermediary(file: str, package: str, packages: Tuple[str, ...]) -> bool:
    if package in (*packages, frames.DECORATORS):
        return True
    if file.startswith("<"):  # an import is a library acting for itself; "<string>" starts a spawned worker
        return not file.startswith("<frozen importlib")
    inside = below(file, STANDARD_LIBRARY)
    return bool(inside) and "-packages" not in inside
