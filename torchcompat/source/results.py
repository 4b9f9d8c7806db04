"""What a call is likely to return."""

import ast
from typing import Any, Callable, List, Optional, Sequence

from torchcompat.source import value as known
from torchcompat.source.names import Names
from torchcompat.source.scopes import literal
from torchcompat.source.value import DTYPES, FLOAT, LONG, MASK, TENSOR, UNKNOWN, Value

_BUILTINS = {"len": known.WHOLE_NUMBER, "int": known.WHOLE_NUMBER, "float": known.REAL_NUMBER}
_CONTAINERS = ("list", "tuple", "dict", "set", "str", "sorted", "range", "bool")
_MAKES_ARRAYS = (
    "array",
    "asarray",
    "zeros",
    "ones",
    "empty",
    "full",
    "zeros_like",
    "ones_like",
    "concatenate",
    "stack",
)
_KEEPS_IMAGE = ("convert", "crop", "resize", "rotate", "transpose", "copy", "filter")


class Results:
    def __init__(self, names: Names, infer: Callable[[Optional[ast.AST]], Value]) -> None:
        self._names = names
        self._infer = infer

    def of(self, call: ast.Call) -> Value:
        name = self._names.public(call.func)
        module, _, function = name.rpartition(".")
        first = call.args[0] if call.args else None
        if name == "builtins.iter":
            return Value(made_by=f"iter({self._infer(first).made_by})")
        if name == "torch.autograd.Variable":
            return self._infer(first)._replace(tensor=True, builtin=False, array=False)
        if module == "builtins":
            result = known.BUILTIN if function in _CONTAINERS else _BUILTINS.get(function, UNKNOWN)
        elif module == "numpy":
            is_rounded = function in ("round", "ceil", "floor", "sqrt")
            result = known.ARRAY if function in _MAKES_ARRAYS else known.REAL_NUMBER if is_rounded else UNKNOWN
        elif module in ("torch", "torch.cuda"):
            result = self._made(function, call) or self._operation(function, self._first_tensor(first), call, 1)
        elif module == "torch.nn.functional":
            result = self._functional(function, call)
        elif isinstance(call.func, ast.Attribute) and (not name or name.startswith("builtins.")):
            return self._method(call.func.attr, self._infer(call.func.value), call)
        elif _is_loss(name):
            result = Value(reduces=_reduces(call, 1))
        else:
            result = self._called_object(self._infer(call.func))
        return self._with_dtype(result, call)._replace(made_by=name)

    def _called_object(self, function: Value) -> Value:
        return _loss(function.reduces) if _is_loss(function.made_by) else UNKNOWN

    def _functional(self, function: str, call: ast.Call) -> Value:
        if function.endswith("_loss") or "cross_entropy" in function:
            return _loss(_reduces(call, 3))
        if function in known.REAL_FUNCTIONS and call.args:
            return self._first_tensor(call.args[0]).as_type(FLOAT)._replace(strided=False, is_split_view=False)
        return TENSOR

    def _first_tensor(self, first: Optional[ast.AST]) -> Value:
        if isinstance(first, (ast.List, ast.Tuple)) and first.elts:
            first = first.elts[0]
        value = self._infer(first)
        return value if value.tensor else TENSOR

    def _made(self, function: str, call: ast.Call) -> Optional[Value]:
        """The result of one of torch's constructors; None if `function` is none."""
        first = call.args[0] if call.args else None
        if function.endswith("Tensor"):
            dtype = DTYPES.get(function[: -len("Tensor")].lower() or "float", TENSOR)
            return _of_shape(dtype, _shape_of(first) if _is_display(first) else _sizes(call.args))
        if function in ("tensor", "as_tensor"):
            numbers = [type(literal(leaf)) for leaf in _leaves(first)]
            dtype = FLOAT if float in numbers else LONG if set(numbers) == {int} else TENSOR
            return _of_shape(dtype, _shape_of(first))
        if function in known.FILLED:
            return _of_shape(FLOAT, _sizes(call.args * 2 if function == "eye" else call.args))
        if function == "arange":
            are_whole = all(self._infer(argument).integer for argument in call.args)
            return _of_shape(LONG if are_whole else TENSOR, [literal(first) if len(call.args) == 1 else ...])
        if function in ("zeros_like", "ones_like"):
            return self._first_tensor(first)._replace(strided=False)
        if function in ("full", "randint"):
            size = call.args[-1:] if function == "randint" else call.args[:1]
            return _of_shape(LONG if function == "randint" else TENSOR, _sizes(size))
        return TENSOR if function in ("from_numpy", "linspace", "where") else None

    def _method(self, method: str, receiver: Value, call: ast.Call) -> Value:
        if receiver.made_by.startswith("PIL.Image.") and method in _KEEPS_IMAGE:
            return receiver
        if method in ("cuda", "cpu", "to") and receiver.made_by.startswith("torch.nn.") and not receiver.tensor:
            return receiver
        if method == "numpy" or (receiver.array and method in ("astype", "reshape", "copy", "transpose")):
            return known.ARRAY
        if method in ("item", "tolist"):
            return known.BUILTIN
        is_tensors = method in known.ONLY_ON_TENSORS or _has_tensor_arguments(method, call)
        if receiver.tensor or (is_tensors and not (receiver.array or receiver.builtin)):
            result = self._operation(method, receiver._replace(tensor=True), call, 0)
        elif method in known.SIZES or method in known.VALUES_AND_INDICES:
            result = UNKNOWN if receiver.array or receiver.builtin else self._operation(method, TENSOR, call, 0)
            result = UNKNOWN if result.tensor else result  # numpy has `max` too, but gives no pair
        else:
            called = self._called_object(self._infer(call.func))
            return called if called.tensor else Value(made_by=f".{method}")
        return self._with_dtype(result, call)._replace(made_by=f".{method}")

    def _operation(self, name: str, tensor: Value, call: ast.Call, skipped: int) -> Value:
        """The result of ``tensor.name(...)``, or with one argument skipped of ``torch.name(tensor, ...)``."""
        arguments = call.args[skipped:]
        has_dim = bool(arguments) or any(word.arg in ("dim", "axis") for word in call.keywords)
        if name in known.COMPARISONS:
            return tensor.as_type(MASK)._replace(is_split_view=False)
        if name in DTYPES:
            return tensor.as_type(DTYPES[name])
        if name in ("to", "type", "type_as"):
            return self._converted(tensor, arguments)
        if name in known.UNCHANGED:
            return tensor._replace(is_split_view=False)
        if name in ("view", "reshape") and _sizes(arguments):
            shaped = _of_shape(tensor.reshaped(), _sizes(arguments))
            return shaped._replace(multi_element=shaped.multi_element or tensor.multi_element)
        if name in known.RESHAPES or name in known.SAME_TYPE:
            return tensor.reshaped()
        if name in known.STRIDES:
            return tensor._replace(strided=True, rank=None, multi_element_rows=False)
        if name in known.SELECTIONS:
            return tensor.resized()
        if name in known.REAL_FUNCTIONS:
            return tensor.as_type(FLOAT)._replace(strided=False, is_split_view=False)
        if name in ("mm", "bmm", "matmul"):
            return FLOAT
        if name in known.INDICES:
            return LONG
        if name in known.SIZES:
            return known.BUILTIN if name == "size" and not has_dim else known.WHOLE_NUMBER
        if name in ("max", "min") and arguments and self._infer(arguments[0]).tensor:
            return tensor.reshaped()
        if name in known.VALUES_AND_INDICES and (has_dim or name not in known.REDUCTIONS):
            return UNKNOWN  # a pair
        if name in known.REDUCTIONS:
            is_count = name in ("sum", "prod") and (tensor.mask or tensor.integer)
            dtype = LONG if is_count else FLOAT if name in ("mean", "std", "var", "norm") else tensor.resized()
            return dtype._replace(rank=None if has_dim else 0)
        return TENSOR if name in ("div", "mul", "pow", "new", "new_zeros", "new_ones", "floor", "round") else UNKNOWN

    def _converted(self, tensor: Value, arguments: Sequence[ast.expr]) -> Value:
        for argument in arguments:
            dtype = self._dtype(argument) or self._infer(argument)
            if dtype.tensor:
                return tensor.as_type(dtype)
        # `x.to(device)` keeps the dtype; `x.to(other)` may not.
        is_moved = all("device" in ast.dump(argument) or "cuda" in ast.dump(argument) for argument in arguments)
        return tensor if is_moved else tensor.as_type(UNKNOWN)

    def _dtype(self, node: ast.expr) -> Optional[Value]:
        name: Any = self._names.of(node) or literal(node)
        if not (isinstance(name, str) and name.startswith("torch.")):
            return None
        return DTYPES.get(name.rpartition(".")[2].replace("Tensor", "").lower())

    def _with_dtype(self, result: Value, call: ast.Call) -> Value:
        for word in call.keywords:
            if result.tensor and word.arg in ("dtype", "out", None):
                return result.as_type(self._dtype(word.value) or UNKNOWN)
        return result


def _is_loss(name: str) -> bool:
    return name.startswith("torch.nn.") and name.endswith("Loss")


def _reduces(call: ast.Call, positional: int) -> Optional[bool]:
    """Whether a loss gives one number; None if an argument after the first `positional` may say either."""
    options = [literal(word.value) for word in call.keywords if word.arg in ("reduce", "reduction", None)]
    if False in options or "none" in options:
        return False
    is_open = len(call.args) > positional or any(isinstance(argument, ast.Starred) for argument in call.args)
    return None if is_open or ... in options else True


def _loss(reduces: Optional[bool]) -> Value:
    return FLOAT._replace(rank=0 if reduces else None, multi_element=reduces is False)


def _has_tensor_arguments(method: str, call: ast.Call) -> bool:
    """Whether a method that numpy shares is called as only torch's can be."""
    is_axis_swap = method == "transpose" and len(call.args) == 2 and literal(call.args[0]) is not ...
    return is_axis_swap or any(word.arg in ("dim", "keepdim") for word in call.keywords)


def _is_display(node: Optional[ast.AST]) -> bool:
    return isinstance(node, (ast.List, ast.Tuple))


def _leaves(node: Optional[ast.AST]) -> Sequence[Optional[ast.AST]]:
    if isinstance(node, (ast.List, ast.Tuple)):
        return [leaf for element in node.elts for leaf in _leaves(element)]
    return [node]


def _sizes(arguments: Sequence[ast.expr]) -> List[Any]:
    """The sizes in ``zeros(2, n)`` or ``zeros((2, n))``, with `...` for `n`; empty if their number is not plain."""
    sizes = [leaf for argument in arguments for leaf in _leaves(argument)]
    may_be_a_shape = len(sizes) == 1 and not _is_display(arguments[0]) and literal(sizes[0]) is ...
    return [] if may_be_a_shape or any(isinstance(size, ast.Starred) for size in sizes) else list(map(literal, sizes))


def _shape_of(data: Optional[ast.AST]) -> List[Any]:
    """The shape of nested lists of numbers."""
    shape: List[Any] = []
    while isinstance(data, (ast.List, ast.Tuple)):
        shape.append(len(data.elts))
        data = data.elts[0] if data.elts else None
    return shape if literal(data) is not ... or max(shape, default=0) > 1 else []


def _of_shape(tensor: Value, shape: List[Any]) -> Value:
    large = [isinstance(size, int) and size > 1 and 0 not in shape for size in shape]
    return tensor._replace(
        multi_element=any(large), multi_element_rows=large[:1] == [True] and any(large[1:]), rank=len(shape) or None
    )
