"""Functions that numba or Triton compile. They read bytecode or globals, and must find them as written."""

import ast
from types import CodeType, FunctionType
from typing import Any, Dict, Iterator

_PACKAGES = ("numba", "triton")
# Also known by name, because a project often imports them through a module of its own.
_DECORATORS = {"jit", "njit", "autojit", "generated_jit", "jitclass", "guvectorize", "cfunc", "register_jitable"}


def is_compiler(node: ast.AST, imported: Dict[str, str]) -> bool:
    """Whether `node` is such a decorator as ``numba.njit`` or ``jit(nopython=True)``."""
    if isinstance(node, ast.Call) and not any(
        isinstance(argument, (ast.Name, ast.Attribute)) for argument in node.args
    ):
        node = node.func
    if getattr(node, "attr", getattr(node, "id", None)) in _DECORATORS:
        return True
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and imported.get(node.id, "").partition(".")[0] in _PACKAGES


def as_written(function: Any, module_code: CodeType) -> Any:
    """A copy of a rewritten function, with the code that it has in `module_code`."""
    place = function.__code__.co_name, function.__code__.co_firstlineno
    matches = [code for code in _nested(module_code) if (code.co_name, code.co_firstlineno) == place]
    if len(matches) != 1:
        return function
    copy = FunctionType(matches[0], function.__globals__, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__, copy.__qualname__ = function.__kwdefaults__, function.__qualname__
    copy.__annotations__ = function.__annotations__
    return copy


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)
