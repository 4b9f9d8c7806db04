"""Running the main script with the rewrites, and looking as if Python had run it.

No import hook sees the main script. But before Python runs a path it asks `sys.path_hooks` whether the path is an
archive; if one says so, Python runs that archive's `__main__`, and ours is one line that calls `run`.
"""

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType
from typing import Any, Optional

from torchcompat.runtime.compiling import Compiler
from torchcompat.source.project import Project


def claim_main_script(project: Project, compiler: Compiler) -> None:
    def hook(path: str) -> "_Script":
        asked_by_interpreter = sys._getframe().f_back is None
        if asked_by_interpreter and os.path.isfile(path) and project.contains(path) and not path.endswith(".pyc"):
            sys.path_hooks.remove(hook)
            return _Script(path, compiler)
        raise ImportError("not the project's main script")

    sys.path_hooks.insert(len(sys.path_hooks) - 1, hook)  # after zipimport, which knows a real archive


class _Script:
    def __init__(self, path: str, compiler: Compiler) -> None:
        self._path = path
        self._compiler = compiler

    def find_spec(self, name: str, target: Any = None) -> Optional[ModuleSpec]:
        return ModuleSpec(name, self, origin=self._path) if name == "__main__" else None  # type: ignore[arg-type]

    def get_code(self, name: str) -> CodeType:
        return compile("__loader__.run()", __file__, "exec")

    def run(self) -> None:
        path = self._path
        sys.path_importer_cache[path] = None
        sys.path.remove(path)
        if not getattr(sys.flags, "safe_path", False):
            sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
        namespace = vars(sys.modules["__main__"])
        namespace.update(__file__=path, __loader__=SourceFileLoader("__main__", path), __package__=None, __spec__=None)
        exec(self._compiler.compile_file(path), namespace)
