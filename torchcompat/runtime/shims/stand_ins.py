"""Stand-ins for whole packages that are not installed.

Only the project and its old libraries can import one. A current library that probes for the package must not find it.
"""

import functools
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, Dict, List, Optional

from torchcompat import effects, frames
from torchcompat.dating.declared import claims
from torchcompat.runtime.shims import catching
from torchcompat.runtime.shims.missing import asking_frame
from torchcompat.runtime.shims.shim import Shim
from torchcompat.source.project import Project


class StandIns:
    """The last finder, so that a real package wins."""

    def __init__(self, shims: List[Shim], project: Project) -> None:
        self._shims = {shim.rule.target: shim for shim in shims}
        self._project = project
        self._made: Dict[str, ModuleType] = {}
        self._shown: List[str] = []  # those in `sys.modules`

    def install(self) -> None:
        if self._shims:
            sys.meta_path.append(self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        package = name.partition(".")[0]
        shim = self._shims.get(package if package in self._made else name)
        frame = shim and asking_frame()
        if not (shim and frame and self._project.contains(frame.f_code.co_filename)):
            return None
        if not shim.rule.use and (catching.expects_no_module(frame) or _is_probe()):  # then it can do without
            return None
        if name not in self._made:
            if not self._made:
                sys.meta_path.insert(0, _Hider(self._shown))
            self._made[name] = module = ModuleType(name)
            vars(module).update(self._names(shim))
        return ModuleSpec(name, self, loader_state=shim.record.id, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._made[spec.name]

    def exec_module(self, module: ModuleType) -> None:
        self._shown.append(module.__name__)
        effects.note(vars(module)["__spec__"].loader_state)

    def _names(self, shim: Shim) -> Dict[str, Any]:
        name = shim.rule.target
        if not shim.rule.use:
            return {"__getattr__": functools.partial(_unbuilt, name)}
        root = Path(self._project.roots[0])
        groups = claims(root, root, [name.replace("_", "-")])
        pins = (claim.version for group in groups for claim in group if claim.relation == "==")
        return dict(shim.implementation()(next(pins, None)))


class _Hider:
    """The first finder. It takes the stand-ins out of `sys.modules` before any other module is loaded."""

    def __init__(self, shown: List[str]) -> None:
        self._shown = shown

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        for each in list(self._shown):
            if each.partition(".")[0] != name.partition(".")[0] or "." in each:
                sys.modules.pop(each, None)
                self._shown.remove(each)


def _is_probe() -> bool:
    frame = frames.caller(lambda frame: frame.f_code.co_name != "_find_spec")
    return frame is not None and frame.f_code.co_name == "find_spec"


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
