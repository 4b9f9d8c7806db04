"""Operators and other syntax that changed for tensors."""

import operator
from functools import partial
from types import ModuleType
from typing import Any, Callable, Dict, List, Tuple

from torchcompat.runtime import dynamo
from torchcompat.runtime.shim import Shim, implementations, stack

_BINARY = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "&": "and",
    "|": "or",
    "^": "xor",
}
FUNCTION_NAMES = {**_BINARY, **{f"{sign}=": f"i{name}" for sign, name in _BINARY.items()}, "~": "invert", "neg": "neg"}


class ChangedSyntax:
    def __init__(self, shims: List[Shim]) -> None:
        self._shims: Dict[str, List[Shim]] = {}
        for shim in shims:
            self._shims.setdefault(shim.rule.target, []).append(shim)
        self._stacks: Dict[str, Callable[..., Any]] = {}
        self._tensors: Tuple[type, ...] = ()  # nothing is a tensor until torch is imported
        self._subjects: Tuple[type, ...] = ()
        self._ids = {form: dynamo.ids_of(found) for form, found in self._shims.items()}
        self.forms = frozenset(self._shims)

    def meet(self, torch: ModuleType) -> None:
        self._tensors = (torch.Tensor,)
        self._subjects = (torch.Tensor, torch.nn.utils.rnn.PackedSequence)

    def operation(self, sign: str) -> Callable[..., Callable[[], Any]]:
        """A function of the operands that returns the operation, ready to call.

        The project's own frame makes that call, so warnings and tracebacks name its line and not ours.
        """
        plain = getattr(operator, f"__{FUNCTION_NAMES[sign]}__")

        def unary(operand: Any) -> Callable[[], Any]:
            return partial(self._stack(sign, plain) if issubclass(type(operand), self._tensors) else plain, operand)

        def binary(left: Any, right: Any) -> Callable[[], Any]:
            if issubclass(type(left), self._tensors) or issubclass(type(right), self._tensors):
                return partial(self._stack(sign, plain), left, right)
            return partial(plain, left, right)

        return unary if sign in ("~", "neg") else binary

    def subject(self, form: str, value: Any, *details: Any) -> Any:
        """What a form such as "for" is to work on, in place of `value`."""
        if issubclass(type(value), self._subjects):
            return self._stack(form, _unchanged)(value, *details)
        return value

    def _stack(self, form: str, plain: Callable[..., Any]) -> Callable[..., Any]:
        if dynamo.is_tracing():
            return dynamo.untraced(self._stack, form, plain) if dynamo.breaks_graph(self._ids[form]) else plain
        if form not in self._stacks:
            self._stacks[form] = stack(implementations(self._shims[form]), plain)
        return self._stacks[form]


def _unchanged(value: Any, *details: Any) -> Any:
    return value


class Target:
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
