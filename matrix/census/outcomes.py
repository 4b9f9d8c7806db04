"""Making a call, and describing all that it did in plain data."""

import collections.abc
import numbers
import random
import types
import warnings

import numpy as np
import torch
from PIL import Image
from torch.autograd import Variable

from matrix.census import inputs

_MOST_VALUES = 300
_NAMED = () if inputs.HAS_VARIABLES else (torch.dtype, torch.device, torch.layout)


def as_function(call, name):
    """The source of a function that makes the call, and returns the value of its last statement."""
    *before, last = call.replace("; ", "\n").splitlines()
    return "\n    ".join([f"def {name}():", *before, f"return {last}"]) + "\n"


def observe(function):
    """A dictionary of what can differ, or {"error": text}."""
    inputs.reset()
    torch.default_generator.manual_seed(1)
    np.random.seed(1)
    random.seed(1)
    if not inputs.HAS_VARIABLES:
        torch.set_grad_enabled(True)
    warnings.simplefilter("ignore")
    tensors = []
    try:
        result = function()
        outcome = {"result": _describe(result, tensors), "inputs": _describe(inputs.made, [])}
    except Exception as error:
        return {"error": _summary(error)}
    outcome["generators"] = [torch.rand(1).tolist()[0], np.random.rand(), random.random()]
    outcome["sharing"] = [[_share(tensor, made) for made in inputs.made] for tensor in tensors[:4]]
    if inputs.tracking:
        try:
            outcome["gradients"] = _gradients(tensors)
        except Exception as error:
            outcome["backward error"] = _summary(error)
    return outcome


def _summary(error):
    return f"{type(error).__name__}: {' '.join(str(error).split())}"[:400]


def _share(one, other):
    if not isinstance(other, Variable) or one.data.is_sparse or not one.numel() or not other.numel():
        return False
    return one.data.data_ptr() == other.data.data_ptr()


def _gradients(tensors):
    parameters = [tensor for tensor in tensors if isinstance(tensor, torch.nn.Parameter)]
    results = [tensor for tensor in tensors if tensor.grad_fn is not None]
    if not results:
        return None
    weights = [torch.arange(1.0, one.numel() + 1).cos().view(one.shape).type_as(one.data) for one in results]
    torch.autograd.backward(results, weights)
    leaves = inputs.leaves + parameters
    return _describe([torch.zeros_like(leaf) if leaf.grad is None else leaf.grad for leaf in leaves], [])


def _describe(value, tensors):
    """Arrays become (type, shape, values). The tensors that are met are added to `tensors`."""
    if inputs.HAS_VARIABLES and (torch.is_tensor(value) or isinstance(value, Variable)):
        tensors.append(value if isinstance(value, Variable) else Variable(value))
        values = tensors[-1].data.clone().numpy()
        return _array(f"torch.{values.dtype}", values)
    if isinstance(value, torch.Tensor):
        tensors.append(value)
        dense = value.detach().to_dense() if value.is_sparse else value.detach()
        dense = dense.float() if dense.dtype in (torch.half, getattr(torch, "bfloat16", None)) else dense
        return _array(
            "sparse " * value.is_sparse + str(value.dtype), dense.clone().numpy()
        )  # a lazy zero has no memory
    if isinstance(value, (np.ndarray, np.generic)):
        return _array(f"numpy.{value.dtype}", np.asarray(value))
    if isinstance(value, Image.Image):
        return _array(f"image.{value.mode}", np.asarray(value))
    if isinstance(value, torch.nn.Module):
        return _describe(value.state_dict(keep_vars=True), tensors)
    if isinstance(value, collections.abc.Mapping):
        return {str(key): _describe(item, tensors) for key, item in value.items()}
    if isinstance(value, (list, tuple, types.GeneratorType)) or type(value).__module__ == "torch.return_types":
        return [_describe(item, tensors) for item in value]
    if value is None or isinstance(value, (str, numbers.Number)):
        return value
    return str(value) if isinstance(value, _NAMED) else "an object"


def _array(kind, values):
    flat = values.reshape(-1)
    if flat.dtype.kind == "c":
        flat = np.concatenate([flat.real, flat.imag])
    if flat.dtype.kind == "O":
        return kind, values.shape, []
    if flat.size > _MOST_VALUES:
        flat = np.append(flat[np.linspace(0, flat.size - 1, _MOST_VALUES // 4).astype(int)], np.abs(flat).mean())
    return kind, values.shape, flat.tolist()
