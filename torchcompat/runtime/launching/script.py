"""Running a main script with the rewrites, and looking as if Python had run it. No import hook sees that file."""

import builtins
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Callable, List, Optional

from torchcompat.runtime.compiling import Compiler
from torchcompat.source.project import Project

_SAFE_PATH = getattr(sys.flags, "safe_path", False) or sys.flags.isolated


def run_as_python(command: List[str], compiler: Compiler) -> None:
    """Do in this process what ``python SCRIPT ARGS`` or ``python -m MODULE ARGS`` does."""
    _recording_exit(_run, command, compiler)


def _recording_exit(run: Callable[..., None], *arguments: Any) -> None:
    try:
        run(*arguments)
    except SystemExit as stop:
        sys.last_value = stop  # nothing else tells an exit handler how the run ended
        raise


def _run(command: List[str], compiler: Compiler) -> None:
    launcher = sys.modules["__main__"]
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update({"__annotations__": {}} if "__annotations__" in vars(launcher) else {}, __builtins__=builtins)
    if not _SAFE_PATH:
        del sys.path[0]
    path = command[0]
    if path == "-m":
        sys.argv = [path, *command[2:]]
        sys.path[:0] = [] if _SAFE_PATH else [os.getcwd()]
        _run_module(command[1], True)
        return
    sys.argv = command
    if sys.version_info >= (3, 9):
        path = os.path.abspath(path) if os.name == "nt" else os.path.join(os.getcwd(), path)
    if os.path.isdir(path) or path.endswith((".zip", ".pyz")):
        sys.path.insert(0, path)
        _run_module("__main__", False)
    else:
        _run_file(path, compiler)


def _run_module(name: str, sets_argv: bool) -> None:
    import runpy

    runpy._run_module_as_main(name, sets_argv)  # type: ignore[attr-defined]


def _run_file(path: str, compiler: Compiler) -> None:
    if not _SAFE_PATH:
        sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    namespace = vars(sys.modules["__main__"])
    loader = SourceFileLoader("__main__", path)
    namespace.update(__file__=path, __cached__=None, __loader__=loader, __package__=None, __spec__=None)
    exec(compiler.compile_file(path), namespace)


def intercept_main_script(project: Project, compiler: Compiler) -> None:
    """For a child Python, which is about to run its script.

    It first asks `sys.path_hooks` whether the path is an archive. If one says so, it runs that archive's `__main__`,
    and ours is one line that calls `run`.
    """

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
        sys.path_importer_cache[self._path] = None
        sys.path.remove(self._path)
        _recording_exit(_run_file, self._path, self._compiler)
