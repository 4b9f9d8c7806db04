"""What the project gets in place of a library's function that changed."""

import copyreg
import functools
from types import FunctionType, MethodType, ModuleType
from typing import Any, Dict, List, Optional, Sequence, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.rules import RewrittenMethod, Wrapped
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.shims.shim import Shim, select, stack
from torchcompat.source.project import Project

_made: List["WrappedFunction"] = []  # held, so that their ids stay their own
# What a pickle holds in place of the function. Where torchcompat has not been imported, it loads as the plain one.
_LOAD = "getattr(__import__('sys').modules.get('torchcompat'), '_rewrap', lambda *_: plain)(plain, rules, written_for)"


class WrappedFunction:
    """A function inside its wrappers. It compares, hashes, binds, pickles and answers `isinstance` as the function."""

    __wrapped__: Any
    _shims: Sequence[Shim]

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

    def __copy__(self, *memo: Any) -> "WrappedFunction":
        return self

    __deepcopy__ = __copy__

    def __reduce__(self) -> Tuple[Any, ...]:
        rules = tuple((shim.record.id, shim.rule.target) for shim in self._shims)
        return eval, (_LOAD, {"plain": self.__wrapped__, "rules": rules, "written_for": self._shims[0].written_for})


def wrap(original: Any, shims: Sequence[Shim]) -> Any:
    """`original` inside those of the shims that the installed libraries need."""
    call = stack(shims, original)
    if call is original:
        return original
    # A class for each, since Python looks `__call__` and `__get__` up there. Only what binds may have a `__get__`.
    members: Dict[str, Any] = {"__call__": staticmethod(call), "__get__": _bind}
    members.update((name, getattr(original, name, None)) for name in ("__doc__", "__module__"))
    if not hasattr(type(original), "__get__"):
        del members["__get__"]
    wrapped = type(type(original).__name__, (WrappedFunction,), members)()
    vars(wrapped).update(__wrapped__=original, _shims=shims)
    _made.append(wrapped)
    return wrapped


@functools.lru_cache(maxsize=None)
def rewrap(original: Any, rules: Tuple[Tuple[str, str], ...], written_for: Optional[str]) -> Any:
    """For a pickle, which names each shim by its record's id and its rule's target."""
    shims = select(BREAKS.keys() & dict(rules), Wrapped, RewrittenMethod, written_for=written_for)
    return wrap(original, [shim for shim in shims if (shim.record.id, shim.rule.target) in rules])


def _bind(wrapped: Any, instance: Any, owner: Optional[type] = None) -> Any:
    return wrapped if instance is None else MethodType(wrapped, instance)


@functools.lru_cache(maxsize=None)
def pickle_bound_methods() -> None:
    """Python pickles a bound method by its name, which would be looked up again without the shims."""

    def reduce(plain: Any, method: Any) -> Any:
        if is_wrapped(method.__func__):
            return eval, ("function.__get__(instance)", {"function": method.__func__, "instance": method.__self__})
        return plain(method)

    def register(table: Dict[type, Any]) -> None:
        table[MethodType] = functools.partial(reduce, table.get(MethodType, MethodType.__reduce__))

    register(copyreg.dispatch_table)
    when_imported("multiprocessing.reduction", lambda module: register(module.ForkingPickler._extra_reducers))


def is_wrapped(value: Any) -> bool:
    return issubclass(type(value), WrappedFunction)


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
