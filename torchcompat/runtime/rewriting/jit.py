"""Functions that numba or Triton compile. They read bytecode or globals, and must find them as written."""

import ast
from types import CodeType, FunctionType
from typing import Any, Callable, Dict, Iterator, List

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


def with_code(function: Any, code: CodeType) -> Any:
    copy = FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__, copy.__qualname__ = function.__kwdefaults__, function.__qualname__
    copy.__annotations__ = function.__annotations__
    return copy


def counterpart(code: CodeType, written: CodeType, rewritten: Callable[[], CodeType]) -> CodeType:
    """The function in the module `written` that became `code` in the module `rewritten()`."""

    def with_same_name(module: CodeType) -> List[CodeType]:
        place = code.co_name, code.co_firstlineno
        return [each for each in nested(module) if (each.co_name, each.co_firstlineno) == place]

    matches = with_same_name(written)
    if len(matches) == 1:
        return matches[0]
    others = with_same_name(rewritten()) if matches else []  # lambdas on one line
    return matches[others.index(code)] if len(others) == len(matches) and code in others else code


def nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested(constant)
