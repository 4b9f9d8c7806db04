"""Python 2's builtins, modules and methods."""

import builtins
import functools
import importlib
import math
import operator
from collections.abc import Iterator, Mapping
from types import FunctionType, MethodType, ModuleType
from typing import Any, Dict, List, Optional, Tuple

from torchcompat import effects, frames
from torchcompat._typing import Function
from torchcompat.legacy.python.two import strings

basestring = str
buffer = memoryview
file = strings.open
intern = str
long = int
raw_input = builtins.input
reduce = functools.reduce
StandardError = Exception
unichr = chr
xrange = range

# Each old module: the one that it is now, or those that have its names.
_MODULES = {
    "BaseHTTPServer": "http.server",
    "ConfigParser": "configparser",
    "Cookie": "http.cookies",
    "HTMLParser": "html.parser",
    "Queue": "queue",
    "SocketServer": "socketserver",
    "StringIO": strings.__name__,
    "Tkinter": "tkinter",
    "UserDict": "collections",
    "__builtin__": "builtins",
    "cPickle": "pickle",
    "cStringIO": strings.__name__,
    "commands": "subprocess",
    "copy_reg": "copyreg",
    "httplib": "http.client",
    "sets": __name__,
    "thread": "_thread",
    "urllib2": "urllib.request",
    "urlparse": "urllib.parse",
    "xmlrpclib": "xmlrpc.client",
}
Set, ImmutableSet = set, frozenset  # all of `sets`


def import_module(name: str) -> Optional[ModuleType]:
    return importlib.import_module(_MODULES[name]) if name in _MODULES else None


class _IsText(type):
    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, str)

    def __eq__(cls, other: object) -> bool:
        return other is str or other is cls

    def __hash__(cls) -> int:
        return hash(str)


class unicode(str, metaclass=_IsText):
    def __new__(cls, value: Any = "", *args: str, **kwargs: str) -> Any:
        if isinstance(value, (str, bytes)) and (args or kwargs or isinstance(value, bytes)):
            return strings.as_bytes(value).decode(*args, **kwargs)
        return str(value)


def apply(function: Function, args: Any = (), kwargs: Any = None) -> Any:
    return function(*args, **(kwargs or {}))


def cmp(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


def execfile(path: str, *namespaces: Dict[str, Any]) -> None:
    caller: Any = frames.caller()
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    exec(code, *(namespaces or (caller.f_globals, caller.f_locals)))


def input(prompt: object = "") -> Any:
    caller: Any = frames.caller()
    return eval(builtins.input(prompt), caller.f_globals, caller.f_locals)


def reload(module: ModuleType) -> ModuleType:
    """`sys` was reloaded only to get `setdefaultencoding` back."""
    return module if module.__name__ == "sys" else importlib.reload(module)


def setdefaultencoding(encoding: str) -> None:
    """Python 3 has no implicit decoding to set."""


def sorted(items: Any, cmp: Any = None, key: Any = None, reverse: bool = False) -> List[Any]:
    if cmp is None:
        return builtins.sorted(items, key=key, reverse=reverse)
    ordered: Any = functools.cmp_to_key(cmp)
    return builtins.sorted(items, key=(lambda item: ordered(key(item))) if key else ordered, reverse=reverse)


def _sort(items: List[Any], *args: Any, **kwargs: Any) -> None:
    items[:] = sorted(items, *args, **kwargs)


def _iterating(view: str) -> Function:
    return lambda mapping: iter(getattr(mapping, view)())


_VIEWS = ("keys", "values", "items")
_MAPPINGS = (dict, Mapping)
_METHODS: Dict[str, Tuple[Any, Function]] = {
    **{f"iter{view}": (_MAPPINGS, _iterating(view)) for view in _VIEWS},
    **{f"view{view}": (_MAPPINGS, operator.methodcaller(view)) for view in _VIEWS},
    "has_key": (_MAPPINGS, operator.contains),
    "next": (Iterator, next),
    "sort": (list, _sort),
    "xreadlines": (Iterator, iter),
}
_FIELDS: Dict[str, Tuple[Any, Function]] = {
    **{f"func_{name}": (FunctionType, operator.attrgetter(f"__{name}__")) for name in ("code", "defaults", "globals")},
    **{f"im_{name}": (MethodType, operator.attrgetter(f"__{name}__")) for name in ("func", "self")},
    "func_name": ((FunctionType, MethodType), operator.attrgetter("__name__")),
    "message": (BaseException, lambda error: error.args[0] if len(error.args) == 1 else ""),
}
_SPECIAL_METHODS = {
    "next": "__next__",
    "__nonzero__": "__bool__",
    "__div__": "__truediv__",
    "__rdiv__": "__rtruediv__",
    "__idiv__": "__itruediv__",
}


class methods:
    """Stands for a value, one of whose attributes is about to be read. Those that it still has come first."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __getattr__(self, name: str) -> Any:
        value = self._value
        classes, function = _METHODS.get(name) or _FIELDS[name]
        is_own = type(value) is not list and (hasattr(type(value), name) or name in getattr(value, "__dict__", ()))
        if is_own or not isinstance(value, classes):
            return getattr(value, name)
        effects.note("python2-methods")
        return function(value) if name in _FIELDS else functools.partial(function, value)


def special_methods(cls: Any) -> Any:
    """Give a class today's names for its special methods."""
    own = dict(vars(cls))
    added = {new: _calling(old) for old, new in _SPECIAL_METHODS.items() if old in own and new not in own}
    if "__cmp__" in own:
        signs = (f"__{name}__" for name in ("lt", "le", "eq", "ne", "gt", "ge"))
        added.update((sign, _comparing(getattr(operator, sign))) for sign in signs if sign not in own)
    if "__eq__" in own and own.get("__hash__", cls) is None:  # defining equality did not take the hash away
        added["__hash__"] = cls.__mro__[1].__hash__
    for name, method in added.items():
        setattr(cls, name, method)
    if added:
        effects.note("python2-methods")
    return cls


def _calling(name: str) -> Function:
    """By name, since a subclass may override it."""
    if name == "__nonzero__":  # which could return any integer
        return lambda self: bool(self.__nonzero__())
    return lambda self, *args: getattr(self, name)(*args)


def _comparing(sign: Function) -> Function:
    return lambda self, other: sign(self.__cmp__(other), 0)


def least_if_none(value: Any) -> Any:
    if value is not None:
        return value
    effects.note("python2-methods")
    return -math.inf
