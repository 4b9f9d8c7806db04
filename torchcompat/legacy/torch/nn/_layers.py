"""What the wrappers of several layers share."""

from typing import Any, Optional

from torch.nn import _reduction


def altered(layer: Any, **settings: Any) -> Any:
    """A copy for one call: the layer itself may be in use by another thread, and may be pickled."""
    twin = object.__new__(type(layer))
    vars(twin).update(vars(layer), **settings)
    return twin


def reduction_of(size_average: Optional[bool] = None, reduce: Optional[bool] = None, reduction: str = "mean") -> str:
    if size_average is None and reduce is None:
        return reduction
    return str(_reduction.legacy_get_string(size_average, reduce, emit_warning=False))


def reduced(losses: Any, weight: Any, reduction: str) -> Any:
    if weight is not None:
        losses = losses * weight
    return losses if reduction == "none" else losses.sum() if reduction == "sum" else losses.mean()
