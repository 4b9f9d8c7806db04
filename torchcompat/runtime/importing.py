"""What has been imported, and callbacks for what will be."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable, Dict, List, Optional, Set

Callback = Callable[[ModuleType], None]


def modules_from(is_wanted_file: Callable[[str], bool]) -> Dict[str, ModuleType]:
    modules = {name: module for name, module in sys.modules.copy().items() if type(module) is ModuleType}
    return {name: module for name, module in modules.items() if is_wanted_file(vars(module).get("__file__") or "")}


def when_imported(name: str, callback: Callback) -> None:
    """Call `callback(module)` as soon as the module and its top-level package are fully imported."""
    package = name.partition(".")[0]
    if package == name:
        _watcher.watch(name, callback)
    else:
        _watcher.watch(package, lambda _: _watcher.watch(name, callback))


class _Watcher:
    def __init__(self) -> None:
        self.waiting: Dict[str, List[Callback]] = {}
        self.searching: Set[str] = set()

    def watch(self, name: str, callback: Callback) -> None:
        if name not in self.waiting and sys.modules.get(name) is not None:
            callback(sys.modules[name])
            return
        self.waiting.setdefault(name, []).append(callback)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        if name not in self.waiting or name in self.searching:
            return None
        self.searching.add(name)  # another finder may delegate as this one does
        try:
            for finder in list(sys.meta_path):
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec is not None:
                    if hasattr(spec.loader, "exec_module"):
                        spec.loader = _NotifyingLoader(spec.loader)  # type: ignore[assignment]
                    return spec
        finally:
            self.searching.discard(name)
        return None


class _NotifyingLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        name = module.__spec__.name
        module.__spec__.loader = module.__loader__ = self._loader  # the module never sees this proxy
        self._loader.exec_module(module)
        for callback in _watcher.waiting.pop(name, ()):
            callback(sys.modules.get(name, module))


_watcher = _Watcher()
