"""Names that left the import system and `ast`."""

import ast
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Any

from torchcompat import effects

_LITERALS = {
    "Num": (int, float, complex),
    "Str": (str,),
    "Bytes": (bytes,),
    "NameConstant": (bool, type(None)),
    "Ellipsis": (type(...),),
}


def find_loader(fullname: str) -> Any:
    return getattr(find_spec(fullname), "loader", None)


def find_loader_on_path(name: str, path: Any = None) -> Any:
    is_plain = name in sys.modules or (path is None and "." not in name)
    return find_loader(name) if is_plain else getattr(PathFinder.find_spec(name, path), "loader", None)


def get_loader(module_or_name: Any) -> Any:
    module = sys.modules.get(module_or_name, module_or_name)
    return find_loader(module) if isinstance(module, str) else getattr(module, "__loader__", None)


class _Literal(type):
    def __instancecheck__(cls, node: Any) -> bool:
        return isinstance(node, ast.Constant) and type(node.value) in _LITERALS[cls.__name__]

    def __call__(cls, *args: Any, **fields: Any) -> ast.Constant:
        values = [*args, *(fields.pop(name) for name in ("n", "s", "value") if name in fields), ...]
        return ast.Constant(values[0], **fields)


def literal_class(name: str) -> type:
    return _Literal(name, (), {"__module__": "ast"})


value = property(lambda node: node.value, lambda node, new: setattr(node, "value", new))


def visit_by_class(module: Any) -> None:
    def visit_Constant(self: Any, node: Any) -> Any:
        for name, types in _LITERALS.items():
            if type(node.value) in types and hasattr(self, f"visit_{name}"):
                effects.note("ast-literals")
                return getattr(self, f"visit_{name}")(node)
        return self.generic_visit(node)

    module.NodeVisitor.visit_Constant = visit_Constant
