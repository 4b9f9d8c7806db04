"""The classes whose objects can be rebuilt from their state, and the blanks that a file gets in their place.

A blank has the layout of its class and none of its methods. Whatever a file does with one, no code of the class runs.
"""

import abc
import functools
import re
import sys
from importlib import import_module
from types import ModuleType
from typing import Any, Dict, NoReturn, Optional

from torchcompat.legacy._safe_pickle import modules
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError

_LAYER = r"torch\.nn\.modules\.\w+\.\w+"
_HOOK = r"torch\.nn\.utils\.(weight_norm|spectral_norm)\.\w+|torch\.nn\.modules\.module\._WrappedHook"
_LIBRARY_CLASS = re.compile(
    rf"{_LAYER}|{_HOOK}|torch\.nn\.parallel\.data_parallel\.DataParallel|torch\.optim\.(\w+\.)?\w+"
    r"|torch\.utils\.data\.dataset\.\w+|torchvision\.(ops|models)\.(?!_api|_meta|feature_extraction)(\w+\.)+\w+"
    r"|torchcompat\.legacy\.torchvision\.removed\.ConvBNReLU"
)
_OTHER_BASES = ("builtins.object", "builtins.dict", "builtins.list", "abc.ABC", "typing.Generic", "argparse.Namespace")
# Layers keep these as attributes. They compute a tensor from tensors, whoever calls them.
_FUNCTION = re.compile(
    r"torch(\.nn\.functional|\._C\._nn)?\."
    r"(relu6?|leaky_relu|[cgs]?elu|silu|mish|glu|softplus|softsign|(hard)?(tanh|sigmoid|swish)|(log_)?softmax)_?"
    r"|torchvision\.ops\.boxes\.box_iou"
)

STANDS_FOR: Dict[type, Any] = {}  # the class or function behind each class of blanks


def find_blank(module: str, name: str) -> Optional[type]:
    """The class of blanks for a global, or None if it is not allowed."""
    path = f"{module}.{name}"
    if _FUNCTION.fullmatch(path) or _LIBRARY_CLASS.fullmatch(path):
        try:
            found: Any = getattr(import_module(module), name, None)
        except ImportError:
            return None
    else:
        found = modules.project_module(module)
        for part in name.split("."):
            found = vars(found).get(part) if issubclass(type(found), (ModuleType, type)) else None
    if found is not None and _FUNCTION.fullmatch(path):
        return _blank(found, path, object)
    if type(found) not in (type, abc.ABCMeta):
        return None
    is_named_tuple = issubclass(found, tuple) and any("_fields" in vars(base) for base in found.__mro__)
    for base in found.__mro__:
        if modules.is_projects(base.__module__):
            _check_methods(found, base)
        elif not (is_librarys(base) or path_of(base) in _OTHER_BASES or (base is tuple and is_named_tuple)):
            return None
    return _blank(found, path, next(base for base in (dict, list, tuple, object) if issubclass(found, base)))


def _check_methods(cls: type, base: type) -> None:
    """The first two would run without the project's asking. The third makes a function of the object."""
    for method in ("__setstate__", "__del__", *(() if is_module(cls) else ("__call__",))):
        if method in vars(base):
            raise UnsafePickleError(f"{path_of(base)}.{method}")


@functools.lru_cache(maxsize=None)
def _blank(real: Any, path: str, base: Any) -> type:
    def refuse(*_: Any) -> NoReturn:
        raise UnsafePickleError(f"a call of {path}")

    def create(cls: type, *args: Any) -> Any:
        if base is tuple:
            return tuple.__new__(cls, args)
        return refuse() if args or not isinstance(real, type) else base.__new__(cls)

    members: Dict[str, Any] = {"__new__": create, "__init__": refuse}
    if isinstance(real, type):
        if not real.__dictoffset__:
            members["__slots__"] = ()
        if real.__hash__ is not base.__hash__:  # as a key, the finished object would be in the wrong place
            members["__hash__"] = refuse
    blank = type("Blank", (base,), members)
    STANDS_FOR[blank] = real
    return blank


def path_of(real: Any) -> str:
    return f"{real.__module__}.{real.__name__}"


def is_librarys(cls: type) -> bool:
    return bool(_LIBRARY_CLASS.fullmatch(path_of(cls)))


def is_module(cls: type) -> bool:
    return "torch" in sys.modules and issubclass(cls, sys.modules["torch"].nn.Module)


def is_hook(cls: type) -> bool:
    """Those by which torch normalizes a weight."""
    return bool(re.fullmatch(_HOOK, path_of(cls)))


def may_be_attribute(real: Any) -> bool:
    """An activation, or the class of one of torch's layers, as a ResNet keeps that of its normalization."""
    return not isinstance(real, type) or (is_module(real) and bool(re.fullmatch(_LAYER, path_of(real))))
