"""The project's modules, which a file may name before the project has imported them.

Importing one runs it, and `train.py` is a module too. So a file can have a module imported only if that, and each of
the project's modules that it imports, does nothing but define things.
"""

import ast
import re
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from types import ModuleType
from typing import Iterator, List, Optional, Set

from torchcompat import context
from torchcompat.folders import relative
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError

# What a file of models calls to make its constants, and to set itself up.
_HARMLESS_CALL = re.compile(
    r"dict|list|set|tuple|range|len|int|float|str|property|(collections\.)?(namedtuple|OrderedDict)|TypeVar"
    r"|(functools\.)?partial|math\.\w+|(np|numpy)\.(array|sqrt|log)|re\.compile|logging\.getLogger"
    r"|torch\.(device|tensor|\w*Tensor|manual_seed|cuda\.is_available)|warnings\.(filterwarnings|simplefilter)"
    r"|(os\.path|osp)\.\w+|sys\.path\.(append|insert)|Path(\.(resolve|absolute))?"
)


def is_projects(module: str) -> bool:
    """Of a module that has been imported. A notebook's or a prompt's `__main__` has no file."""
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return _contains(file) if file else module == "__main__"


def project_module(name: str) -> Optional[ModuleType]:
    """None if the project has no such module."""
    if name in sys.modules:
        return sys.modules[name] if is_projects(name) else None
    spec = _find(name)
    if not (spec and spec.origin and _contains(spec.origin)):
        return None
    _check_import(name, set())
    return import_module(name)


def _contains(file: str) -> bool:
    project = context.current.project or context.current.fixed_project
    return bool(project and project.contains(file))


def _find(name: str) -> Optional[ModuleSpec]:
    """Unlike `find_spec`, this imports no package above the module."""
    package, _, last = name.rpartition(".")
    if not all(re.fullmatch(r"[\w-]+", part) for part in name.split(".")):
        return None
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    if not package:
        return find_spec(name)
    above = _find(package)
    folders = above and above.submodule_search_locations
    return PathFinder.find_spec(last, list(folders)) if folders else None


def _check_import(name: str, seen: Set[str]) -> None:
    if not name or name in sys.modules or name in seen:
        return
    seen.add(name)
    package = name.rpartition(".")[0]
    _check_import(package, seen)
    spec = _find(name)
    if not (spec and spec.has_location and spec.origin and _contains(spec.origin)):
        return
    try:
        with open(spec.origin, "rb") as file:
            tree = ast.parse(file.read())
    except (SyntaxError, ValueError):  # it is compiled, or Python 2's
        raise UnsafePickleError(f"an import of {relative(spec.origin)}") from None
    for node in _run_at_import(tree):
        if isinstance(node, ast.Call) and not _HARMLESS_CALL.fullmatch(_dotted(node.func)):
            raise UnsafePickleError(f"an import of {relative(spec.origin)} (see its line {node.lineno})")
        for imported in _imported_by(node, name if spec.submodule_search_locations else package):
            _check_import(imported, seen)


def _run_at_import(node: ast.AST) -> Iterator[ast.AST]:
    """Decorators, and the defaults of arguments, count as part of a definition."""
    yield node
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        return
    children: List[ast.AST] = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.ClassDef):
        children = [*node.bases, *node.body]
    elif isinstance(node, ast.If) and re.fullmatch(r"Compare.*'__name__'.*\[Eq\(.*'__main__'.*", ast.dump(node.test)):
        children = [*node.orelse]
    for child in children:
        yield from _run_at_import(child)


def _dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return _dotted(node.func) if isinstance(node, ast.Call) else getattr(node, "id", "?")


def _imported_by(node: ast.AST, package: str) -> List[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if not isinstance(node, ast.ImportFrom) or node.level > len(package.split(".")) * bool(package):
        return []
    source = resolve_name("." * node.level + (node.module or ""), package)
    return [f"{source}.{alias.name}" for alias in node.names]  # its package is checked even if the name is no module
