"""What the project gets in place of a library's function that changed."""

import operator
import sys
from types import FunctionType, MethodType, ModuleType
from typing import Any, Dict, List, Optional, Tuple

from torchcompat._typing import Function
from torchcompat.runtime import HELPERS
from torchcompat.source.project import Project

_made: List["Wrapped"] = []  # held, so that their ids stay their own


class Wrapped:
    """A function inside its wrappers. It compares, hashes, binds, pickles and answers `isinstance` as the function."""

    __wrapped__: Any
    _route: Tuple[str, Any, Any]  # the helper that gives it, and that helper's arguments

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__wrapped__)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)

    def __eq__(self, other: object) -> bool:
        return unwrapped(other) is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __copy__(self, *memo: Any) -> "Wrapped":
        return self

    __deepcopy__ = __copy__

    def __reduce__(self) -> Tuple[Any, ...]:
        from multiprocessing.context import get_spawning_popen

        if get_spawning_popen():  # on its way to a worker, not to a file
            return _follow, self._route
        return operator.getitem, ((self.__wrapped__,), 0)


def wrap(original: Any, call: Function, route: Tuple[str, Any, Any]) -> Any:
    # A class for each, since Python looks `__call__` and `__get__` up there. Only what binds may have a `__get__`.
    members: Dict[str, Any] = {"__call__": staticmethod(call), "__get__": _bind}
    members.update((name, getattr(original, name, None)) for name in ("__doc__", "__module__"))
    if not hasattr(type(original), "__get__"):
        del members["__get__"]
    wrapped = type(type(original).__name__, (Wrapped,), members)()
    vars(wrapped).update(__wrapped__=original, _route=route)
    _made.append(wrapped)
    return wrapped


def _bind(wrapped: Any, instance: Any, owner: Optional[type] = None) -> Any:
    return wrapped if instance is None else MethodType(wrapped, instance)


def _follow(helper: str, *arguments: Any) -> Any:
    return getattr(getattr(sys.modules["builtins"], HELPERS), helper)(*arguments)


def is_wrapped(value: Any) -> bool:
    return issubclass(type(value), Wrapped)


def unwrapped(value: Any) -> Any:
    return value.__wrapped__ if is_wrapped(value) else value


def restored(value: Any, holder: Any, name: str) -> Any:
    """`value` as it is to be stored in `holder`: a function that goes back to its place leaves the wrappers behind."""
    is_returning = is_wrapped(value) and issubclass(type(holder), (type, ModuleType)) and value.__name__ == name
    return value.__wrapped__ if is_returning else value


def is_patch(value: Any, project: Project) -> bool:
    """Whether `value` has taken a library function's place. It is left alone: what it calls has its own shims."""
    if type(value) is FunctionType:
        return project.contains(value.__code__.co_filename)
    return is_wrapped(value) or type(value).__module__ in ("unittest.mock", "mock.mock")


def show_to_torchscript(module: Any) -> None:
    """TorchScript knows torch's operators by the ids of their functions."""

    def with_wrapped() -> Dict[int, str]:
        table: Dict[int, str] = get_table()
        table.update((id(each), table[id(each.__wrapped__)]) for each in _made if id(each.__wrapped__) in table)
        return table

    get_table = getattr(module, "_get_builtin_table", with_wrapped)
    if get_table.__module__ != __name__:
        module._get_builtin_table = with_wrapped
