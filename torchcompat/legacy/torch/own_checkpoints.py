"""Loading a checkpoint that a run of this user saved."""

from collections import OrderedDict
from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy._safe_pickle import own_files
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError, bookmark, is_path

_ATOMS = (str, int, float, bool, type(None), torch.Tensor, torch.nn.Parameter)


def save(original: Function, obj: Any, f: Any, *args: Any, **kwargs: Any) -> Any:
    if _is_only_weights(obj) or not (is_path(f) or hasattr(f, "flush")):
        return original(obj, f, *args, **kwargs)
    with own_files.recording(f) as recorder:
        return original(obj, recorder, *args, **kwargs)


def load(original: Function, f: Any, *args: Any, **kwargs: Any) -> Any:
    rewind = bookmark(f)
    try:
        return original(f, *args, **kwargs)
    except UnsafePickleError:
        rewind()
        own = own_files.if_own(f)
        if own is None:
            raise
    effects.note("own-checkpoints")
    kwargs.pop("mmap", None)
    return original(own, *args, **{**kwargs, "weights_only": False})


def _is_only_weights(obj: Any) -> bool:
    """Most checkpoints are, and need no trust. They are spared the hashing."""
    pending, seen = [obj], set()
    while pending:
        value = pending.pop()
        if type(value) in (dict, OrderedDict, list, tuple):
            if id(value) not in seen:
                seen.add(id(value))
                pending += [*value, *value.values()] if isinstance(value, dict) else value
        elif type(value) not in _ATOMS or getattr(value, "__dict__", None):
            return False
    return True
