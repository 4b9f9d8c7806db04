"""Under `--cpu`, a CUDA extension is built when it is first used. Code with its own path for the CPU never does."""

import ast
import functools
import inspect
import os
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Callable

from torchcompat import effects, frames
from torchcompat.source.handlers import Guard, expected_by_line, guards
from torchcompat.source.reading import Unreadable, read


def load(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """For `load` and `load_inline`."""
    given = inspect.signature(original).bind(*args, **kwargs).arguments
    sources = given.get("sources", ())
    sources = [os.path.abspath(each) for each in ([sources] if isinstance(sources, str) else sources)]
    has_cuda = given.get("cuda_sources") or any(source.endswith(".cu") for source in sources)
    caller = frames.caller()
    if has_cuda and caller and _has_fallback(caller):  # such code takes a successful build for a usable GPU
        effects.note("cpu")
        raise RuntimeError(f"the CUDA extension {given['name']} is not built under --cpu")
    if not (has_cuda and given.get("is_python_module", True)):  # else it registers operators, whose use we can't see
        return original(**given)
    effects.note("cpu")
    # The program may have changed its folder by then.
    if sources:
        given["sources"] = sources
    if given.get("extra_include_paths"):
        given["extra_include_paths"] = list(map(os.path.abspath, given["extra_include_paths"]))
    if given.get("build_directory"):
        given["build_directory"] = os.path.abspath(given["build_directory"])
    return _unbuilt(given["name"], functools.lru_cache(maxsize=None)(lambda: original(**given)))


def _has_fallback(frame: FrameType) -> bool:
    try:
        scopes = read(Path(frame.f_code.co_filename)).scopes
    except Unreadable:
        return False
    on_line = (node for node in ast.walk(scopes.tree) if getattr(node, "lineno", 0) == frame.f_lineno)
    expected = expected_by_line(scopes.tree).get(frame.f_lineno, ())
    return "RuntimeError" in expected or any(Guard.CATCH_ALL in guards(node, scopes) for node in on_line)


def _unbuilt(name: str, build: Callable[[], ModuleType]) -> ModuleType:
    def look_up(attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        return getattr(build(), attribute)

    module = ModuleType(name)
    vars(module).update(__getattr__=look_up, __dir__=lambda: dir(build()))
    return module
