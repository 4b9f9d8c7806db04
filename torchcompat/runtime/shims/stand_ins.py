"""Stand-ins for whole packages that are not installed.

Only the project and its old libraries can import one. A current library that probes for the package must not find it.
"""

import functools
import linecache
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Dict, List, Optional

from torchcompat import effects, frames
from torchcompat.runtime.shims.missing import asking_frame
from torchcompat.runtime.shims.shim import Shim
from torchcompat.source.project import Project


class StandIns:
    """The last finder, so that a real package wins."""

    def __init__(self, shims: List[Shim], project: Project) -> None:
        self._shims: Dict[str, Any] = {shim.rule.target: shim for shim in shims}
        self._project = project
        self._made: Dict[str, ModuleType] = {}
        self._shown: Dict[str, str] = {}  # the modules in `sys.modules`, each with its stand-in's name

    def install(self) -> None:
        if self._shims:
            sys.meta_path.insert(0, _FirstFinder(self))
            sys.meta_path.append(self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        root = self._shown.get(name.rpartition(".")[0], name)
        shim = self._shims.get(root)
        if not (shim and self._is_projects(asking_frame())):
            return None
        if root == name and shim.rule.is_last_resort and self._can_do_without():
            return None
        if root not in self._made:
            self._make(root, self._names(shim))
        if name not in self._made:
            if shim.rule.is_last_resort and shim.rule.use:
                raise ImportError(_lacks(name))
            self._make(name, self._names(shim))  # any module of the package has all its names
        return ModuleSpec(name, self, loader_state=root, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._made[spec.name]

    def exec_module(self, module: ModuleType) -> None:
        root = self._shown[module.__name__] = vars(module)["__spec__"].loader_state
        effects.note(self._shims[root].record.id)

    def hide_from(self, name: str) -> None:
        """Take the stand-ins out of `sys.modules`, if the module that is about to load is no part of them."""
        for shown, root in list(self._shown.items()):
            if not name.startswith(f"{root}."):
                sys.modules.pop(shown, None)
                self._shown.pop(shown, None)

    def replace_impostor(self, name: str, path: Any) -> Optional[ModuleSpec]:
        shim = self._shims.get(name)
        found = shim and shim.rule.is_real and self._is_projects(asking_frame()) and PathFinder.find_spec(name, path)
        if not (shim and found and found.submodule_search_locations):
            return None
        is_projects_own = found.has_location and self._project.contains(found.origin or "")
        is_real = getattr(import_module(shim.rule.use.partition(":")[0]), shim.rule.is_real)
        if is_projects_own or any(is_real(Path(folder)) for folder in found.submodule_search_locations):
            return None
        spec = self.find_spec(name)
        if not spec:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec

    def _is_projects(self, frame: Optional[FrameType]) -> bool:
        return frame is not None and self._project.contains(frame.f_code.co_filename)

    def _can_do_without(self) -> bool:
        probe = frames.caller(lambda frame: frame.f_code.co_name != "_find_spec")
        if probe and probe.f_code.co_name == "find_spec":
            return True
        importer = asking_frame()
        callers = filter(self._is_projects, frames.outward(importer))
        return any(_has_fallback(frame.f_code.co_filename, frame.f_lineno, frame is importer) for frame in callers)

    def _names(self, shim: Shim) -> Dict[str, Any]:
        from torchcompat.dating.declared import claims

        name = shim.rule.target
        if not shim.rule.use:
            return {"__getattr__": functools.partial(_unbuilt, name)}
        root = Path(self._project.roots[0])
        groups = claims(root, root, [name.replace("_", "-")])
        pins = (claim.version for group in groups for claim in group if claim.relation == "==")
        return dict(shim.implementation()(next(pins, None)))

    def _make(self, name: str, names: Dict[str, Any]) -> ModuleType:
        module = self._made[name] = ModuleType(name)
        vars(module)["__getattr__"] = functools.partial(_absent, name)
        for key, value in names.items():
            setattr(module, key, self._make(f"{name}.{key}", value) if isinstance(value, dict) else value)
        return module


class _FirstFinder:
    def __init__(self, stand_ins: StandIns) -> None:
        self._stand_ins = stand_ins

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        self._stand_ins.hide_from(name)
        return self._stand_ins.replace_impostor(name, path)


@functools.lru_cache(maxsize=None)
def _has_fallback(file: str, line: int, is_importer: bool) -> bool:
    from torchcompat.source.fallbacks import has_fallback
    from torchcompat.source.parsing import parse

    try:
        return has_fallback(parse("".join(linecache.getlines(file)).encode(), file), line, is_importer)
    except SyntaxError:  # a cell with magics, or a file that was edited since
        return False


def _lacks(name: str) -> str:
    return f"torchcompat's stand-in for {name.partition('.')[0]} has no {name}; that needs the real package"


def _absent(module: str, name: str) -> None:
    raise AttributeError(_lacks(f"{module}.{name}"))


@functools.lru_cache(maxsize=None)
def _unbuilt(module: str, name: str) -> type:
    """A class, which also serves in `isinstance` and in annotations."""
    if name.startswith("__"):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    def refuse(*args: Any, **kwargs: Any) -> Any:
        if name.startswith("get_compil"):  # mmcv logs how it was built
            return "n/a"
        raise NotImplementedError(f"{module}.{name} is compiled code; build {module} against this torch to call it")

    return type(name, (), {"__new__": refuse, "__module__": module})
