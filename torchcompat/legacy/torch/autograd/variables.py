"""`Variable` as a class of its own, as it was up to torch 0.3.

What is computed from a Variable is a Variable, has at least one dimension, and is volatile if an operand was.
Parameters, and results that need gradients, count as Variables whatever their class.
"""

import copy
import functools
import inspect
import weakref
from types import ModuleType
from typing import Any, Dict, Iterator, List, Optional, Sequence

import torch

from torchcompat import effects, versions
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import STOCK_CLASSES
from torchcompat.legacy.torch.autograd import _overriding

_Tensor: Any = torch.Tensor
_TensorType: Any = type(torch.Tensor)
_WITH_INDICES = ("max", "min", "median", "mode", "kthvalue", "sort", "topk")
_by_data: Any = weakref.WeakValueDictionary()  # the latest Variable of a tensor, by that tensor's id


def is_variable(value: Any) -> bool:
    kind = type(value)
    return issubclass(kind, (Variable, torch.nn.Parameter)) or (issubclass(kind, _Tensor) and value.requires_grad)


class _VariableType(_TensorType):
    def __instancecheck__(cls, value: Any) -> bool:
        return is_variable(value) if cls is Variable else issubclass(type(value), cls)


class Variable(_Tensor, metaclass=_VariableType):
    _heeds_volatile = False
    _volatile = False

    def __new__(cls, data: Any = None, *args: Any, **kwargs: Any) -> Any:
        if not (data is None or isinstance(data, _Tensor)):
            raise TypeError(f"Variable data has to be a tensor, but got {type(data).__name__}")
        values = _Tensor() if data is None else data.data
        return _Tensor._make_subclass(cls, values if values.dim() else values.view(1))

    def __init__(
        self, data: Any = None, requires_grad: bool = False, volatile: bool = False, name: Optional[str] = None
    ) -> None:
        if data is not None and not is_variable(data):
            self._wrapped = data  # which keeps its id from being used again
            _by_data[id(data)] = self
        if requires_grad and self.is_floating_point():  # integers could ask for it too
            self.requires_grad = True
        if volatile:
            self.volatile = True

    @property
    def volatile(self) -> bool:
        return self._volatile

    @volatile.setter
    def volatile(self, value: bool) -> None:
        self._volatile = bool(value) and self._heeds_volatile
        if self._volatile:
            effects.note("volatile")
            self.detach_() if self.grad_fn else self.requires_grad_(False)

    if _overriding.IS_NATIVE:

        @classmethod
        def __torch_function__(cls, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            if getattr(function, "__name__", "") in ("__get__", "__set__"):  # `data`, `grad` and `_base` stay plain
                with _overriding.suspended():
                    return function(*args)
            return _call(function, args, kwargs or {})

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if spec else str(self)

    def __deepcopy__(self, memo: Dict[int, Any]) -> Any:
        if not self.is_leaf:
            raise RuntimeError("Only Variables created explicitly by the user (graph leaves) can be deep-copied")
        return Variable(copy.deepcopy(self.data, memo), self.requires_grad, self._volatile)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """As a plain tensor, since a checkpoint must not need us."""
        return self.data.requires_grad_(self.requires_grad).__reduce_ex__(protocol)


STOCK_CLASSES.add(Variable)


def as_variable(result: Any, is_volatile: bool = False) -> Any:
    """A new tensor changes its class. A copy or a view would add a node to the graph."""
    if not result.dim():
        result = result.view(1)
    result.__class__ = Variable
    if is_volatile:
        result._volatile = True
    return result


def _tensors_in(values: Any, found: List[Any]) -> List[Any]:
    for value in values:
        if isinstance(value, _Tensor):
            found.append(value)
        elif isinstance(value, (tuple, list)):
            _tensors_in(value, found)
    return found


def _call(function: Function, args: Sequence[Any], kwargs: Dict[str, Any]) -> Any:
    """Within the call, Variables are ordinary tensors."""
    name = getattr(function, "__name__", "")
    operands = _tensors_in((*args, *kwargs.values()), [])
    inputs = operands[:1] if name.endswith(("_as", "_as_")) else operands  # the other only lends its shape or type
    flags = [each._volatile for each in inputs if issubclass(type(each), Variable)]
    is_volatile = any(flags)
    with _overriding.suspended():
        if not is_volatile:
            result = function(*args, **kwargs)
        else:
            with torch.no_grad():
                result = function(*args, **kwargs)
            is_edit = name == "__setitem__" or (args and result is args[0])
            if is_edit and issubclass(type(args[0]), Variable):
                args[0]._volatile = True
        result = _as_variables(result, operands, is_volatile) if flags else result
    if is_volatile and isinstance(result, tuple) and name.startswith(_WITH_INDICES):
        result[1]._volatile = False  # so an action that was picked this way could be trained on
    return result


def _as_variables(result: Any, operands: List[Any], is_volatile: bool) -> Any:
    if type(result) is _Tensor:
        return result if id(result) in map(id, operands) else as_variable(result, is_volatile)
    if isinstance(result, (tuple, list)) and result and isinstance(result[0], _Tensor):
        parts = [_as_variables(part, operands, is_volatile) for part in result]
        return result if all(part is was for part, was in zip(parts, result)) else tuple(parts)
    return result


def call(function: Function, *args: Any, **kwargs: Any) -> Any:
    """Treat a function that torch does not dispatch as one operation."""
    operands = _tensors_in((*args, *kwargs.values()), [])
    if any(issubclass(type(each), Variable) for each in operands):
        return _call(function, args, kwargs)
    return function(*args, **kwargs)


def spread(module: ModuleType) -> None:
    """Let Variables pass through an `autograd.Function`, whose `forward` worked on tensors; DataParallel has some."""
    function: Any = torch.autograd.Function
    apply = inspect.getattr_static(function, "apply")
    function.apply = classmethod(lambda cls, *args, **kwargs: call(apply.__get__(None, cls), *args, **kwargs))
    if not _overriding.IS_NATIVE:
        _overriding.backport(call)
    elif not versions.at_least("torch", "1.8"):  # 1.7 hands these to `__torch_function__` without their `self`
        for name in ("new", "new_ones", "new_tensor"):
            setattr(Variable, name, functools.partialmethod(_call_method, getattr(_Tensor, name)))


def _call_method(self: Any, method: Function, *args: Any, **kwargs: Any) -> Any:
    return _call(method, (self, *args), kwargs)


def heed_volatile(module: ModuleType) -> None:
    Variable._heeds_volatile = True


def only_element(original: Function, value: Any) -> Any:
    """``loss.data[0]`` stays a number now that the loss has a dimension, also without `element-number`."""
    if value.shape != (1,) or is_variable(value):
        return original(value)
    effects.note("variable-class")
    return value.tolist()


def gradient(original: Function, value: Any) -> Any:
    """For ``p.grad.norm()``. The gradient itself stays plain, for the optimizers."""
    if is_variable(value):
        return original(value)
    effects.note("variable-class")
    return as_variable(value.detach())


def resize_both(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    """A Variable held the tensor itself."""
    result = original(tensor, *args, **kwargs)
    variable = _by_data.get(id(tensor))
    if variable is not None and variable.shape != tensor.shape and variable.dtype == tensor.dtype:
        effects.note("variable-class")
        variable.data = tensor
    return result


def is_tensor(original: Function, *args: Any, **kwargs: Any) -> Any:
    if args and is_variable(args[0]):
        effects.note("variable-class")
        return False
    return original(*args, **kwargs)


def class_test(original: Function, builtin: Any) -> Any:
    """For `type` and `isinstance`, where a class of tensors is concerned."""
    return _type if builtin is type else _isinstance if builtin is isinstance else original(builtin)


def _type(value: Any) -> Any:
    if type(value) is not _Tensor:
        return type(value)
    effects.note("variable-class")
    path = value.type().replace("Bool", "Byte").split(".")[1:]
    return Variable if value.requires_grad else functools.reduce(getattr, path, torch)


def _isinstance(value: Any, classes: Any) -> bool:
    if isinstance(classes, tuple):
        return any(_isinstance(value, each) for each in classes)
    answer = isinstance(value, classes)
    if answer and is_variable(value) and classes.__name__.endswith("Tensor"):
        effects.note("variable-class")
        return False
    return answer
