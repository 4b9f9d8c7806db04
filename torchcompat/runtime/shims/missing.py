"""Names and modules that are gone, given back to the whole process.

They are served by the module's `__getattr__`, so nothing is overwritten, imported early or listed by `dir`.
"""

import builtins
import contextlib
import functools
import sys
import warnings
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any, Dict, List, Optional

from torchcompat import context, effects, frames
from torchcompat.catalog.rules import MissingModule, StandIn
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.shims import catching
from torchcompat.runtime.shims.shim import Shim
from torchcompat.source.project import Project

_UNPICKLING = ("find_class", "find_blank")
_IMPORT_SYSTEM = ("importlib", "_frozen_importlib", "_frozen_importlib_external")


class MissingNames:
    def __init__(self, shims: List[Shim], project: Project) -> None:
        self._project = project
        shims = [shim for shim in shims if not isinstance(shim.rule, StandIn)]
        self._modules = {shim.rule.target: shim for shim in shims if isinstance(shim.rule, MissingModule)}
        self._names: Dict[str, Dict[str, Shim]] = {}
        for shim in shims:
            if shim.parent:
                self._names.setdefault(shim.parent, {}).setdefault(shim.name, shim)

    def install(self) -> None:
        if self._modules:
            sys.meta_path.append(self)  # last, so that a real module wins
        for parent, shims in self._names.items():
            when_imported(parent, functools.partial(self._serve, shims))

    def add_to_star_import(self, module: str, namespace: Dict[str, Any]) -> None:
        for name, shim in self._names.get(module, {}).items():
            is_taken = catching.is_doubtful_in(shim.record, frames.caller()) and (
                name in namespace or hasattr(builtins, name)
            )
            if not (name.startswith("_") or isinstance(shim.rule, MissingModule) or is_taken):
                with contextlib.suppress(AttributeError):  # a name that this release is too old to have had
                    namespace[name] = getattr(sys.modules[module], name)

    def _serve(self, shims: Dict[str, Shim], module: ModuleType) -> None:
        restored = context.current.restored_names
        own_getattr = vars(module).get("__getattr__")

        def __getattr__(name: str) -> Any:
            if name not in shims or catching.is_probed(shims[name].record, name, asking_frame()):
                if own_getattr:
                    return own_getattr(name)
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            shim = shims[name]
            if shim.rule.target not in restored:
                if own_getattr:
                    try:
                        with warnings.catch_warnings():
                            warnings.simplefilter("ignore")  # numpy warns of some names before it refuses them
                            return own_getattr(name)
                    except (AttributeError, ImportError):
                        pass
                if isinstance(shim.rule, MissingModule):
                    return import_module(shim.rule.target)
                restored[shim.rule.target] = shim.implementation()
            if self._is_asked_by_project(sys._getframe().f_back):
                effects.note(shim.record.id)
            return restored[shim.rule.target]

        vars(module)["__getattr__"] = __getattr__

    def _is_asked_by_project(self, frame: Optional[FrameType]) -> bool:
        # Libraries probe for old names with `hasattr`; that is no effect to report. A pickle needs what it names.
        code = frame.f_code if frame else None
        return code is not None and (code.co_name in _UNPICKLING or self._project.contains(code.co_filename))

    # The finder and loader of missing modules.

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        if name not in self._modules or catching.is_probed(self._modules[name].record, name, asking_frame()):
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        shim = self._modules[module.__name__]
        if shim.rule.use:
            successor = shim.implementation()
            names = [name for name in dir(successor) if name == "__all__" or not name.startswith("__")]
            vars(module).update({name: getattr(successor, name) for name in names})
        effects.note(shim.record.id)


def asking_frame() -> Optional[FrameType]:
    """The first frame outside this package and the import system."""
    return frames.caller(lambda frame: frames.package_of(frame) not in _IMPORT_SYSTEM)
