"""The names of `torch._six`, as they were on Python 3."""

import builtins
import collections.abc
import io
import math
import queue
import sys
import types
from typing import Any, NoReturn, Optional

__all__ = [
    "PY2",
    "PY3",
    "PY37",
    "FileNotFoundError",
    "StringIO",
    "bind_method",
    "builtins",
    "container_abcs",
    "exec_",
    "get_function_from_type",
    "imap",
    "inf",
    "int_classes",
    "istuple",
    "nan",
    "queue",
    "raise_from",
    "string_classes",
    "with_metaclass",
]

PY2 = False
PY3 = True
PY37 = sys.version_info >= (3, 7)

FileNotFoundError = builtins.FileNotFoundError
StringIO = io.StringIO
container_abcs = collections.abc
exec_ = exec
imap = map
inf = math.inf
nan = math.nan
int_classes = int
string_classes = (str, bytes)


def with_metaclass(meta: type, *bases: type) -> type:
    """A base that drops out of the class statement that names it, leaving `bases` and the metaclass `meta`."""

    def create(_: type, name: str, __: Any, namespace: Any) -> type:
        return types.new_class(name, bases, {"metaclass": meta}, lambda body: body.update(namespace))

    return type.__new__(type("StandIn", (type,), {"__new__": create}), "Base", (), {})


def raise_from(value: BaseException, from_value: Optional[BaseException]) -> NoReturn:
    raise value from from_value


def get_function_from_type(cls: type, name: str) -> Any:
    return getattr(cls, name, None)


def istuple(obj: object) -> bool:
    return isinstance(obj, tuple)


def bind_method(fn: Any, obj: object, obj_type: type) -> Any:
    return types.MethodType(fn, obj)
