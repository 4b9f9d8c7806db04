"""Every patch that a run makes to Python itself, shims aside.

====================================  ==========================================================================
``SourceFileLoader.get_code``         imports the project's files with the rewrites
``compile``                           does the same for a debugger, a profiler or `%run`
``subprocess.Popen``, ``os.system``,  hand the plan on, though the project has set PYTHONPATH anew or gives the
``multiprocessing.spawn``             child an environment of its own
``signal.signal``, ``getsignal``      show our handler of SIGTERM and SIGHUP as the default
====================================  ==========================================================================
"""

import __future__

import ast
import builtins
import functools
import os
import signal
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from types import CodeType, ModuleType
from typing import Any, Optional

from torchcompat import context, frames
from torchcompat.runtime import ending
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.launching import pth_file
from torchcompat.source.project import Project

_POSITION_OF_ENV = 10
_FUTURE_FLAGS = __future__.annotations.compiler_flag | __future__.barry_as_FLUFL.compiler_flag
# The import system stores what it compiles, and rewritten code must enter no `.pyc`.
_LEFT_ALONE = ("importlib", "_frozen_importlib", "zipimport", "torchcompat")


def install(project: Project, compiler: Compiler, is_first: bool) -> None:
    patch_loader(project, compiler)
    _patch_compile(project, compiler)
    when_imported("subprocess", _patch_popen)
    when_imported("multiprocessing.spawn", _patch_spawn)
    _patch_system()
    if is_first and os.name == "posix":
        _patch_signal()


def patch_loader(project: Project, compiler: Compiler) -> None:
    """The loader and not a finder, which `spec_from_file_location` and `imp.load_source` would bypass."""
    plain_get_code = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> Optional[CodeType]:
        path = loader.get_filename(name)
        if project.contains(path):
            return compiler.compile_source(loader.get_data(path), path)
        return plain_get_code(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def _patch_compile(project: Project, compiler: Compiler) -> None:
    """Whoever hands `compile` the whole text of a project's file gets it with the rewrites."""
    plain_compile = builtins.compile

    @functools.wraps(plain_compile)
    def compile(
        source: Any, filename: Any, mode: Any, flags: Any = 0, dont_inherit: Any = False, *args: Any, **kwargs: Any
    ) -> Any:
        caller = sys._getframe().f_back
        if caller and mode == "exec" and isinstance(source, (str, bytes)) and not flags & ast.PyCF_ONLY_AST:
            path = os.fsdecode(filename)
            if frames.package_of(caller) not in _LEFT_ALONE and project.contains(path) and _is_text_of(path, source):
                return compiler.compile_file(path)
        if caller and not dont_inherit:
            flags |= caller.f_code.co_flags & _FUTURE_FLAGS
        return plain_compile(source, filename, mode, flags, True, *args, **kwargs)

    vars(builtins)["compile"] = compile


def _is_text_of(path: str, source: Any) -> bool:
    """Tools differ in how they read line ends, form feeds and a byte order mark."""
    try:
        with open(path, "rb") as file:
            stored = decode_source(file.read())
        given = source.lstrip("\ufeff") if isinstance(source, str) else decode_source(source)
    except (OSError, SyntaxError, ValueError):
        return False
    return stored.replace("\f", " ").rstrip().splitlines() == given.replace("\f", " ").rstrip().splitlines()


def _patch_popen(subprocess: ModuleType) -> None:
    plain_init = subprocess.Popen.__init__

    @functools.wraps(plain_init)
    def __init__(popen: Any, *args: Any, **kwargs: Any) -> None:
        if context.current.plan:
            pth_file.install_for(args[0] if args else kwargs.get("args"))
            given = kwargs.get("env")
            environment = os.environ if given is None else {os.fsdecode(k): os.fsdecode(v) for k, v in given.items()}
            wanted = context.current.plan.variables(environment)
            if len(args) <= _POSITION_OF_ENV and not wanted.items() <= environment.items():
                kwargs["env"] = {**environment, **wanted}
        plain_init(popen, *args, **kwargs)

    subprocess.Popen.__init__ = __init__


def _patch_spawn(spawn: ModuleType) -> None:
    """multiprocessing bypasses `Popen`, and asks for the interpreter just before."""
    plain_get_executable = spawn.get_executable

    @functools.wraps(plain_get_executable)
    def get_executable() -> Any:
        context.current.plan.export()
        return plain_get_executable()

    vars(spawn)["get_executable"] = get_executable


def _patch_system() -> None:
    plain_system = os.system

    def system(command: Any) -> int:
        pth_file.install_for(command)
        context.current.plan.export()
        return plain_system(command)

    # Named as in `os`, where pickle then finds it.
    os.system = functools.update_wrapper(system, plain_system, ("__name__", "__qualname__", "__doc__"))
    system.__module__ = "os"


def _patch_signal() -> None:
    """Libraries look at the handler before they set their own, or chain to it."""
    signal.signal = functools.update_wrapper(ending.set_handler, signal.signal)
    signal.getsignal = functools.update_wrapper(ending.get_handler, signal.getsignal)
