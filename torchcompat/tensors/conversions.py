"""Tensors as class indices, as numpy arrays and as truth values."""

import sys
from typing import Any

import torch

from torchcompat.tensors.nesting import children, map_tensors

NARROW_INTEGERS = {
    getattr(torch, name)
    for name in ("int8", "int16", "int32", "uint8", "uint16", "uint32", "uint64")
    if hasattr(torch, name)
}
_NUMPY_FLOATS = (torch.float16, torch.float32, torch.float64)
_LAST_EXACT_FLOAT = 2.0**53


def class_indices(labels: Any) -> Any:
    """A tensor, array or list of labels as an int64 tensor, on the same device. Each must be a whole number."""
    tensor = labels.detach() if isinstance(labels, torch.Tensor) else _labels_as_tensor(labels)
    if "complex" in str(tensor.dtype):
        raise TypeError(f"class indices can't be {tensor.dtype}")
    if tensor.is_floating_point():
        wide = tensor if tensor.dtype == torch.float64 else tensor.float()
        wrong = wide[(wide != wide.floor()) | (wide.abs() > _LAST_EXACT_FLOAT)]
        if len(wrong):
            raise ValueError(
                f"class indices must be whole numbers, but {len(wrong)} are not, such as {wrong[0].item()}"
            )
        return wide.long()
    indices = tensor.long()
    if str(tensor.dtype) == "torch.uint64" and (indices < 0).any():
        raise ValueError("class indices must fit in int64")
    return indices


def _labels_as_tensor(labels: Any) -> Any:
    kind = getattr(getattr(labels, "dtype", None), "kind", None)
    if kind is None:
        return torch.tensor(labels, dtype=torch.float64)  # float32 would round 1.00000001 to a whole number
    if kind not in "biuf":
        raise TypeError(f"class indices can't be {labels.dtype}")
    # Older releases take only some of numpy's types, and none takes negative strides: so convert and copy here.
    fits = kind in "bi" or (kind == "u" and labels.dtype.itemsize < 8)
    return torch.from_numpy(sys.modules["numpy"].array(labels, dtype="int64" if fits else "float64", order="C"))


def to_numpy(x: Any) -> Any:
    """`x` with each tensor in it copied to a numpy array, whatever its device and whether or not it has a gradient."""
    return map_tensors(_as_array, x)


def _as_array(tensor: Any) -> Any:
    tensor = tensor.detach().cpu()
    if tensor.layout != torch.strided:
        tensor = tensor.to_dense()
    if getattr(tensor, "is_quantized", False):
        tensor = tensor.dequantize()
    if tensor.is_floating_point() and tensor.dtype not in _NUMPY_FLOATS:
        tensor = tensor.float()
    if hasattr(tensor, "resolve_conj"):
        tensor = tensor.resolve_conj().resolve_neg()
    return tensor.numpy().copy()


def safe_bool(x: Any, mode: str = "scalar") -> bool:
    """Whether "any" or "all" elements of a tensor or array are true. The mode "scalar" insists on just one element."""
    if mode not in ("any", "all", "scalar"):
        raise ValueError(f'mode must be "any", "all" or "scalar", not {mode!r}')
    if not hasattr(x, "shape"):
        if children(x) is not None:
            raise TypeError(f"safe_bool takes a tensor, an array or a single value, not a {type(x).__name__}")
        return bool(x)
    if mode == "scalar" and any(length != 1 for length in x.shape):
        raise ValueError(
            f"the truth of a value of shape {tuple(x.shape)} is ambiguous: "
            'pass mode="any" if one true element is enough, or mode="all" if each must be true'
        )
    true = x != 0
    return bool(true.all() if mode == "all" else true.any())
