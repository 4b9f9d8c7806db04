"""Looking at a tensor's values, where that is possible."""

from typing import Any

import torch

from torchcompat import effects

# Older releases have neither the questions nor the things that they ask about.
_is_compiling = getattr(getattr(torch, "compiler", None), "is_compiling", lambda: False)
_is_transformed = getattr(getattr(torch._C, "_functorch", None), "is_functorch_wrapped_tensor", lambda tensor: False)


def is_opaque(tensor: Any) -> bool:
    """Whether `tensor` only stands for values, as it does under a compiler, a tracer or `vmap`."""
    if _is_compiling() or not isinstance(tensor, torch.Tensor):
        return True
    return bool(tensor.device.type == "meta" or torch._C._get_tracing_state() or _is_transformed(tensor))


def may_matter(mask: Any, break_id: str) -> bool:
    """Whether an element of `mask` may be set. The shim is noted if one is seen to be."""
    if is_opaque(mask):
        return True
    if not mask.any():
        return False
    effects.note(break_id)
    return True
