"""The part of the `imp` module that programs used to load their configuration and models."""

import os
import sys
from importlib import machinery, reload, util
from types import ModuleType
from typing import IO, Any, List, Optional, Tuple

__all__ = [
    "C_EXTENSION",
    "PKG_DIRECTORY",
    "PY_SOURCE",
    "find_module",
    "load_dynamic",
    "load_module",
    "load_source",
    "new_module",
    "reload",
]

PY_SOURCE, C_EXTENSION, PKG_DIRECTORY = 1, 3, 5

Description = Tuple[str, str, int]


def new_module(name: str) -> ModuleType:
    return ModuleType(name)


def load_source(name: str, pathname: str, file: Any = None) -> ModuleType:
    return _load(name, pathname, machinery.SourceFileLoader(name, pathname))


def load_dynamic(name: str, path: str, file: Any = None) -> ModuleType:
    return _load(name, path, machinery.ExtensionFileLoader(name, path))


def find_module(name: str, path: Optional[List[str]] = None) -> Tuple[Optional[IO[Any]], str, Description]:
    spec = machinery.PathFinder.find_spec(name, path)
    if spec is None or spec.origin is None:
        raise ImportError(f"No module named {name!r}", name=name)
    if spec.submodule_search_locations:
        return None, os.path.dirname(spec.origin), ("", "", PKG_DIRECTORY)
    suffix = os.path.basename(spec.origin)[len(name) :]
    mode, kind = ("r", PY_SOURCE) if suffix in machinery.SOURCE_SUFFIXES else ("rb", C_EXTENSION)
    return open(spec.origin, mode), spec.origin, (suffix, mode, kind)


def load_module(name: str, file: Any, filename: str, details: Description) -> ModuleType:
    if details[2] == C_EXTENSION:
        return load_dynamic(name, filename)
    return load_source(name, os.path.join(filename, "__init__.py") if details[2] == PKG_DIRECTORY else filename)


def _load(name: str, path: str, loader: Any) -> ModuleType:
    spec: Any = util.spec_from_file_location(name, path, loader=loader)
    known = sys.modules.get(name)
    module = sys.modules[name] = known or util.module_from_spec(spec)
    module.__spec__, module.__loader__, module.__file__ = spec, loader, path  # a known module runs again in place
    try:
        loader.exec_module(module)
    except BaseException:
        if known is None:
            del sys.modules[name]
        raise
    return sys.modules[name]
