"""`__torch_function__` for subclasses of `Tensor`, which came with torch 1.7, and its like for earlier releases."""

import functools
import inspect
import threading
from typing import Any

import torch

from torchcompat._typing import Function

_OPERATORS = """
    add radd iadd sub rsub isub mul rmul imul div truediv rtruediv itruediv floordiv mod pow rpow ipow matmul neg abs
    and or xor iand ior ixor invert eq ne lt le gt ge getitem setitem repr
"""
_state = threading.local()


class _Suspension:
    def __enter__(self) -> None:
        self._before = getattr(_state, "is_suspended", False)
        _state.is_suspended = True

    def __exit__(self, *error: Any) -> None:
        _state.is_suspended = self._before


# The context in which torch's functions treat a subclass as a plain tensor.
suspended: Any = getattr(
    torch._C, "DisableTorchFunctionSubclass", getattr(torch._C, "DisableTorchFunction", _Suspension)
)
IS_NATIVE = suspended is not _Suspension


def backport(call: Function) -> None:
    """Send torch's functions and methods through ``call(function, *args, **kwargs)``."""
    nn: Any = torch.nn
    functions = {*dir(torch._C._VariableFunctions), *torch.functional.__all__}
    methods = [name for name in dir(torch.Tensor) if not name.startswith("_")]
    for name in ("__getitem__", "__setitem__"):
        setattr(torch.Tensor, name, _with_tuple_index(getattr(torch.Tensor, name)))
    places = [
        (torch, [name for name in functions if not name.startswith("_")]),
        (torch.Tensor, [*methods, *(f"__{name}__" for name in _OPERATORS.split())]),
        (torch.autograd, ["grad"]),
        (torch.autograd.Function, ["__call__"]),
        (nn.functional, [name for name in vars(nn.functional) if not name.startswith("_")]),
        (nn.utils.rnn, ["pack_padded_sequence", "pad_packed_sequence"]),
        # These call their kernels by private names.
        *((layer, ["forward"]) for layer in (nn.RNN, nn.LSTM, nn.GRU, nn.RNNCell, nn.LSTMCell, nn.GRUCell)),
    ]
    for holder, names in places:
        for name in names:
            found = inspect.getattr_static(holder, name, None)
            if callable(found) and inspect.isroutine(found):
                setattr(holder, name, _through(call, holder, name))


def _with_tuple_index(method: Function) -> Function:
    """A `__getitem__` in Python makes tensors sequences, and torch takes a short sequence for a tuple of indices."""

    @functools.wraps(method)
    def index_by(tensor: Any, index: Any, *value: Any) -> Any:
        return method(tensor, (index,) if isinstance(index, torch.Tensor) else index, *value)

    return index_by


def _through(call: Function, holder: Any, name: str) -> Function:
    function = getattr(holder, name)

    @functools.wraps(function)
    def overridable(*args: Any, **kwargs: Any) -> Any:
        if getattr(_state, "is_suspended", False):
            return function(*args, **kwargs)
        return call(function, *args, **kwargs)

    if inspect.ismodule(holder):  # for pickle
        overridable.__module__, overridable.__qualname__ = holder.__name__, name
    return overridable
