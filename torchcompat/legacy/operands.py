"""Telling the operands of arithmetic apart."""

import numbers
from typing import Any, Iterable

import torch

_INTEGERS = frozenset((torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64))


def are_plain(operands: Iterable[Any]) -> bool:
    """Whether torch does the operation. Any other object has operators of its own, and gets the tensor as it is."""
    return all(operand is None or isinstance(operand, (torch.Tensor, numbers.Real)) for operand in operands)


def is_integer_tensor(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype in _INTEGERS
