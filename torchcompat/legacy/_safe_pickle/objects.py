"""Turning blanks into objects, once the whole file has been read and nothing callable is found out of place."""

import collections
import re
import sys
from typing import Any, Collection, Dict, Iterable, Iterator, List

from torchcompat.legacy._safe_pickle import classes
from torchcompat.legacy._safe_pickle.classes import STANDS_FOR
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError

_ATOMS = frozenset((str, bytes, int, float, bool, type(None)))
_TABLES = (dict, collections.OrderedDict)
_HOOKS = re.compile(r"hook|_\w+_hooks")
_HOOKS_OF_TENSORS = ("_backward_hooks", "_post_accumulate_grad_hooks")
_LISTS_OF_ATTRIBUTES = ("_keys", "_flat_weights_names")  # torch's layers hand out whatever these name


def finish(loaded: Any, filled: Collection[Any], allowed: Collection[Any]) -> None:
    """`filled` are the blanks that got a state, in order, and `allowed` the globals that the program vouched for."""
    blanks = [value for value in _checked(loaded, allowed) if type(value) in STANDS_FOR]
    reals = {id(blank): STANDS_FOR[type(blank)] for blank in blanks}
    for blank in filled:
        if id(blank) not in reals:
            raise UnsafePickleError(f"{classes.path_of(_class_of(blank))} in a place that cannot be checked")
    # torch repairs old states in `__setstate__`. Until that is done the project's objects lack the project's methods.
    for blank in blanks:
        attributes = _attributes(blank)
        attributes.update({name: STANDS_FOR[value] for name, value in attributes.items() if _is_blank_class(value)})
        _become(blank, next(filter(classes.is_librarys, reals[id(blank)].__mro__), type(blank)))
    for value in filled:
        if hasattr(type(value), "__setstate__"):
            _restore(value)
    for value in blanks:
        _become(value, reals[id(value)])


def _restore(value: Any) -> None:
    state = dict(vars(value))
    vars(value).clear()
    try:
        type(value).__setstate__(value, state)
    except Exception as error:  # it may work with the project's methods, for a file that is trusted
        raise UnsafePickleError(f"a {type(value).__name__} that torch cannot restore ({error!r})") from None


def _become(value: Any, cls: type) -> None:
    try:
        vars(object)["__class__"].__set__(value, cls)
    except TypeError:  # it has slots
        raise UnsafePickleError(classes.path_of(cls)) from None


def _checked(loaded: Any, allowed: Collection[Any]) -> Iterator[Any]:
    """All that can be reached from `loaded`. A blank that is hidden from this walk stays a blank."""
    pending, seen = [loaded], {}
    while pending:
        value = pending.pop()
        if type(value) in _ATOMS or id(value) in seen:
            continue
        seen[id(value)] = value  # held, so that its id stays its own
        if not callable(value) or type(value) in allowed:
            if type(value) in STANDS_FOR and not isinstance(STANDS_FOR[type(value)], type):
                raise UnsafePickleError(f"a call of {classes.path_of(STANDS_FOR[type(value)])}")
            pending += _items(value)
            pending += _checked_attributes(value, allowed)
            yield value
        elif _is_blank_class(value):
            raise UnsafePickleError(f"{classes.path_of(STANDS_FOR[value])} as a value")
        elif not isinstance(value, type) and value not in allowed:  # any other class is one of plain data
            raise UnsafePickleError(f"{classes.path_of(value)} as a value")


def _items(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return [
            *value,
            *dict.values(value),
            value.default_factory if isinstance(value, collections.defaultdict) else None,
        ]
    if isinstance(value, (list, tuple, set, frozenset, collections.deque)):
        return value
    if isinstance(value, slice):
        return value.start, value.stop, value.step
    is_array = type(value).__module__.startswith("numpy") and hasattr(value, "tolist")
    return [value.tolist()] if is_array and value.dtype.hasobject else ()


def _checked_attributes(owner: Any, allowed: Collection[Any]) -> List[Any]:
    """The values of those that are still to be checked themselves."""
    cls, attributes = _class_of(owner), _attributes(owner)
    is_tensor = isinstance(owner, getattr(sys.modules.get("torch"), "Tensor", ()))
    if is_tensor and any(getattr(owner, name, None) for name in _HOOKS_OF_TENSORS):
        raise UnsafePickleError("a hook on a tensor")
    is_librarys = any(map(classes.is_librarys, cls.__mro__))
    values = []
    for name, value in attributes.items():
        place = f"{cls.__name__}.{name}"
        if _will_be_callable(value) and (not isinstance(name, str) or name.startswith("__") or _defines(cls, name)):
            raise UnsafePickleError(f"a replacement for {place}")
        if is_librarys and not _is_as_torch_keeps_it(cls, str(name), value, allowed):
            raise UnsafePickleError(f"a function of its choice in {place}")
        if not (type(owner) in STANDS_FOR and _is_blank_class(value) and classes.may_be_attribute(STANDS_FOR[value])):
            values.append(value)
    return values


def _is_as_torch_keeps_it(cls: type, name: str, value: Any, allowed: Collection[Any]) -> bool:
    """For the attributes whose contents torch calls, or looks up by name."""
    if name in _LISTS_OF_ATTRIBUTES:
        return type(value) in (*_TABLES, list, tuple, set) and not any(_defines(cls, str(each)) for each in value)
    if name == "_modules":
        return type(value) in _TABLES and all(x is None or classes.is_module(_class_of(x)) for x in dict.values(value))
    if name in ("_parameters", "_buffers"):
        return type(value) in _TABLES and not any(map(_will_be_callable, dict.values(value)))
    if _HOOKS.fullmatch(name) and (name != "hook" or classes.is_hook(cls)):
        hooks = dict.values(value) if type(value) in _TABLES else value if type(value) is list else [value]
        return all(x is None or classes.is_hook(_class_of(x)) or any(x is y for y in allowed) for x in hooks)
    return True


def _attributes(value: Any) -> Dict[Any, Any]:
    """Here and above, no method is looked up on a table: a file can give an `OrderedDict` attributes that hide them."""
    attributes = getattr(value, "__dict__", {})
    if type(attributes) is not dict:
        raise UnsafePickleError("a replacement for __dict__")
    return attributes


def _class_of(value: Any) -> Any:
    real = STANDS_FOR.get(type(value))
    return real if isinstance(real, type) else type(value)


def _is_blank_class(value: Any) -> bool:
    return type(value) is type and value in STANDS_FOR


def _will_be_callable(value: Any) -> bool:
    return _defines(_class_of(value), "__call__")


def _defines(cls: type, name: str) -> bool:
    """Unlike `hasattr`, this calls no descriptor."""
    return any(name in vars(base) for base in cls.__mro__)
