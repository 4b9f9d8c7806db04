"""Operators and other syntax that changed for some classes of operand."""

import operator
import weakref
from functools import partial
from itertools import dropwhile
from types import ModuleType
from typing import Any, Callable, Dict, List, Tuple

from torchcompat._typing import Function
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.shims import dynamo
from torchcompat.runtime.shims.shim import Shim, find_class, stack
from torchcompat.source.forms import FUNCTION_NAMES

# A form's wrapper only prepares the operand; these are the errors that would follow without it.
_ERRORS = {
    **dict.fromkeys(("data[0]", "numpy()[0]", "x[i]", "x[i, j]"), (IndexError,)),
    **dict.fromkeys(("unpack", "x[i]=a", "x==[]"), (ValueError,)),
    "x[mask]=": (IndexError, RuntimeError),
}
_VARIABLES = "torchcompat.legacy.torch.autograd.variables"  # only code for torch 0.3 has it imported
_TYPED = ("torch.Tensor", "torch.nn.Parameter", "numpy.ndarray", f"{_VARIABLES}.Variable")


class ChangedSyntax:
    def __init__(self, shims: List[Shim]) -> None:
        self._shims: Dict[str, List[Shim]] = {}
        for shim in shims:
            self._shims.setdefault(shim.rule.target, []).append(shim)
        # Classes are known by their ids, so that one which is defined in a function can be freed.
        self._stacks: Dict[str, Dict[Tuple[Any, ...], Function]] = {form: {} for form in self._shims}
        self._typed: Dict[int, type] = {}  # the classes whose dtype is part of the cache's key
        self._classes: Dict[str, Tuple[type, ...]] = dict.fromkeys(self._shims, ())  # none until they are imported
        self.ids = {form: dynamo.ids_of(found) for form, found in self._shims.items()}
        self.forms = frozenset(self._shims)

    def install(self) -> None:
        for module in {name.rpartition(".")[0] for shims in self._shims.values() for name in _operands(shims)}:
            when_imported(module, self._find_classes)
        when_imported(_VARIABLES, self._find_classes)

    def _find_classes(self, _: ModuleType) -> None:
        self._classes.update((form, _classes(shims)) for form, shims in self._shims.items())
        typed = filter(None, map(find_class, _TYPED))
        self._typed.update((id(kind), kind) for kind in typed)

    def operation(self, sign: str) -> Callable[..., Callable[[], Any]]:
        """A function of the operands that returns the operation, ready to call.

        The project's own frame makes that call, so warnings and tracebacks name its line and not ours. One more
        argument is ignored: rewritten code clears its temporaries there.
        """
        plain, stacks, typed = getattr(operator, FUNCTION_NAMES[sign]), self._stacks.get(sign, {}), self._typed

        def unary(operand: Any, _: None = None) -> Callable[[], Any]:
            return partial(self._stack(sign, plain, operand), operand)

        def binary(left: Any, right: Any, _: None = None) -> Callable[[], Any]:
            if not dynamo.is_tracing():
                one, other = id(type(left)), id(type(right))
                try:  # `_stack`, spelled out for speed
                    key = one, one in typed and left.dtype, other, other in typed and right.dtype
                    return partial(stacks[key], left, right)
                except KeyError:
                    pass
            return partial(self._stack(sign, plain, left, right), left, right)

        return unary if sign in ("~", "neg") else binary

    def operand(self, form: str, value: Any, *details: Any) -> Any:
        """What a form such as "for" is to work on, in place of `value`."""
        if form in self.ids and issubclass(type(value), self._classes[form]):
            return self._stack(form, _unchanged, value)(value, *details)
        return value

    def _stack(self, form: str, plain: Function, *operands: Any) -> Any:
        if form not in self.ids:
            return plain
        if dynamo.is_tracing():
            classes = self._classes[form]
            is_changed = issubclass(type(operands[0]), classes) or issubclass(type(operands[-1]), classes)
            is_opaque = is_changed and dynamo.breaks_graph(self.ids[form])
            return dynamo.untraced(self._stack, form, plain, *operands) if is_opaque else plain
        stacks = self._stacks[form]
        key: Tuple[Any, ...] = ()
        for operand in operands:
            key += id(type(operand)), id(type(operand)) in self._typed and operand.dtype
        if key not in stacks:
            stacks[key] = self._build(form, plain, operands)
            for operand in operands:
                weakref.finalize(type(operand), stacks.pop, key, None).atexit = False
        return stacks[key]

    def _build(self, form: str, plain: Function, operands: Tuple[Any, ...]) -> Any:
        kinds = [type(operand) for operand in operands]
        shims = [shim for shim in self._shims[form] if any(issubclass(kind, _classes([shim])) for kind in kinds)]
        typed = tuple(self._typed.values())
        if not any(issubclass(kind, typed) and kind not in typed for kind in kinds):  # the key has every dtype
            # Only the outer ones can be left out: the first that acts may hand other dtypes to the rest.
            shims = list(dropwhile(lambda shim: not (shim.is_needed() and _concerns(shim, operands)), shims))
        return stack(shims, plain, _ERRORS.get(form, () if form in FUNCTION_NAMES else (TypeError,)))


def _concerns(shim: Shim, operands: Tuple[Any, ...]) -> object:
    concerns = getattr(shim.implementation(), "concerns", None)
    return concerns is None or concerns(*operands)


def _operands(shims: List[Shim]) -> List[str]:
    return [name for shim in shims for name in getattr(shim.rule, "on", ())]


def _classes(shims: List[Shim]) -> Tuple[type, ...]:
    return tuple(filter(None, map(find_class, dict.fromkeys(_operands(shims)))))


def _unchanged(value: Any, *details: Any) -> Any:
    return value


class AugmentedHolder:
    """Stands for `holder` in ``holder.name += value`` and ``holder[key] += value``.

    Python then evaluates each part once and in its own order, with no temporary variable in the project's scope.
    """

    def __init__(self, holder: Any, operation: Callable[..., Any]) -> None:
        # Special names, since every other must reach the holder.
        object.__setattr__(self, "__holder__", holder)
        object.__setattr__(self, "__operation__", operation)

    def __getattr__(self, name: str) -> Any:
        return _LeftOperand(getattr(self.__holder__, name), self.__operation__)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__holder__, name, value)

    def __getitem__(self, key: Any) -> "_LeftOperand":
        return _LeftOperand(self.__holder__[key], self.__operation__)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.__holder__[key] = value


class _LeftOperand:
    __slots__ = ("operation", "value")

    def __init__(self, value: Any, operation: Callable[..., Any]) -> None:
        self.value = value
        self.operation = operation

    def __iadd__(self, right: Any) -> Any:
        return self.operation(self.value, right)()

    __isub__ = __imul__ = __itruediv__ = __ifloordiv__ = __imod__ = __ipow__ = __iand__ = __ior__ = __ixor__ = __iadd__
