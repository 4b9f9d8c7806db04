"""Up to torch 0.3 only an empty tensor had no dimensions. A single value was a Python number, or had one dimension."""

from typing import Any, Iterator

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import MASK_TYPES
from torchcompat.legacy.torch.autograd import variables


def _is_scalar(value: Any) -> bool:
    return type(value) is torch.Tensor and not value.dim()


def _as_vector(scalar: Any, source: Any = None) -> Any:
    effects.note("element-number")
    is_variable = scalar.requires_grad or isinstance(source, torch.nn.Parameter)
    return variables.as_variable(scalar) if is_variable else scalar.view(1)


def _as_number(scalar: Any, source: Any = None) -> Any:
    if scalar.requires_grad or isinstance(source, torch.nn.Parameter):
        return _as_vector(scalar, source)
    effects.note("element-number")
    return _item(scalar)


def _item(scalar: Any) -> Any:
    number = scalar.item()
    return int(number) if type(number) is bool else number


def element(original: Function, result: Any) -> Any:
    return _as_number(result) if _is_scalar(result) else original(result)


def first_element(original: Function, tensor: Any) -> Any:
    if tensor.dim() != 1:
        return original(tensor)
    first = tensor[0]
    return [_as_number(first, tensor) if _is_scalar(first) else first]


def elements(original: Function, tensor: Any) -> Iterator[Any]:
    if tensor.dim() != 1 or variables.is_variable(tensor):
        return original(tensor)  # type: ignore[no-any-return]
    effects.note("element-number")
    return (_item(tensor[index]) for index in range(len(tensor)))  # one by one, since the loop may edit later ones


def sample(original: Function, dataset: Any, index: Any) -> Any:
    """A loader then makes doubles or longs of the numbers."""
    return tuple(_as_number(part) if _is_scalar(part) else part for part in original(dataset, index))


def reducing(dim_position: int) -> Function:
    """The wrapper of a reduction that gave a tensor if it had a `dim`, here or by name, and else a number."""

    def reduce(original: Function, *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        source = args[0] if args else None
        if "out" in kwargs:
            return result
        if isinstance(result, tuple) and type(result[1]) is variables.Variable:
            result[1].volatile = False  # indices never are, also if a shim for ties has computed them
        if isinstance(result, tuple) and _is_scalar(result[0]):
            is_variable = variables.is_variable(source) and result[0].requires_grad
            return tuple(variables.as_variable(part) if is_variable else _as_vector(part, source) for part in result)
        if not _is_scalar(result):
            return result
        has_dim = "dim" in kwargs or any(type(each) is not bool for each in args[dim_position:][:1])
        return _as_vector(result, source) if has_dim else _as_number(result, source)

    return reduce


def truth(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`any` and `all`."""
    result = original(*args, **kwargs)
    return bool(_as_number(result)) if _is_scalar(result) else result


def squeeze_in_place(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if original(tensor, *args, **kwargs).dim():
        return tensor
    effects.note("element-number")
    return tensor.unsqueeze_(0)


def as_tensor_again(original: Function, number: Any) -> Any:
    """For ``x.sum().item()``, which was written later, or for the result of a Variable that was taken for a tensor."""
    if type(number) not in (bool, int, float):
        return original(number)
    effects.note("element-number")
    tensor: Any = torch.tensor(number)
    tensor.item = lambda: number  # with all its digits
    return tensor


def without_dimensions(original: Function, tensor: Any) -> Any:
    if tensor.numel():
        return original(tensor)
    effects.note("empty-dimensions")
    return torch.empty(())


def sum_of_bytes(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Overflow is not given back: it would ruin the accuracy of a project that is dated one release wrong."""
    result = original(*args, **kwargs)
    source = args[0] if args else None
    if isinstance(source, torch.Tensor) and source.dtype in MASK_TYPES:
        was_tensor = variables.is_variable(source) or args[1:] or "dim" in kwargs
        if was_tensor and "dtype" not in kwargs and result.device.type == "cpu" and (result.data > 255).any():
            effects.warn_inexact("up to torch 0.3 this sum of bytes wrapped around at 256; here it is the true count")
    return result
