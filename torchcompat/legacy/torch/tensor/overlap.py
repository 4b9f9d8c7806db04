"""Edits such as ``t -= t[:, :1]``, whose right side is a part of the left that is broadcast over it.

The CPU went through the elements in order, so that later ones met a right side that had already been edited.
"""

from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import STOCK_CLASSES, is_opaque, is_readable
from torchcompat.legacy.torch._placement import placement

_VECTOR_STEP = 64  # bytes. The vectorised part of a row read a single number on its right side only once.
_GRAIN = 32768  # elements. Larger tensors were shared out among threads, which raced.


def _is_broadcast_part(target: Any, source: Any) -> bool:
    if type(source) not in STOCK_CLASSES or source._base is None or not isinstance(target, torch.Tensor):
        return False
    if (
        is_opaque(target)
        or source.shape == target.shape
        or (source.dtype, source.device) != (target.dtype, target.device)
    ):
        return False
    if target.layout is not torch.strided or not target.is_contiguous() or not source.numel():
        return False
    if not 0 <= source.data_ptr() - target.data_ptr() < target.numel() * target.element_size():
        return False
    aligned = list(zip(source.shape[::-1], source.stride()[::-1], target.shape[::-1], target.stride()[::-1]))
    is_aligned = all(size == 1 or (size, step) == (whole, stride) for size, step, whole, stride in aligned)
    return is_aligned and source.dim() <= target.dim()


def _edit_in_order(break_id: str, edit: Function, target: Any, source: Any) -> Any:
    effects.note(break_id)
    seen = source.expand_as(target).clone()
    if not is_readable(target) or placement.is_on_gpu(target) or target.numel() > _GRAIN:
        effects.warn_inexact(
            "the right side is a part of the tensor that is edited. Old torch's threads raced for it; "
            "here all get its value from before the edit"
        )
        return edit(target, seen)
    strides = source.expand_as(target).stride()
    places = torch.arange(target.numel(), device="cpu")
    first = (source.data_ptr() - target.data_ptr()) // target.element_size()
    sources = places.as_strided(target.shape, strides, first).reshape(-1)
    row = 1
    for size, stride in zip(target.shape[::-1], strides[::-1]):
        if stride and size > 1:
            break
        row *= size
    column, vectorised = places % row, row - row % (_VECTOR_STEP // target.element_size())
    has_read_before = (places - column == sources - sources % row) & (column < vectorised)
    is_late = ((places > sources) & ~has_read_before).view(target.shape)
    values = seen.data
    values.copy_(torch.where(is_late, edit(values.clone(), values), values))
    return edit(target, seen)


def _editing(break_id: str, is_refused: bool) -> Function:
    """torch refuses a right side that is contiguous, and does not look into any other."""

    @effects.only_if(lambda *operands: all(isinstance(operand, torch.Tensor) for operand in operands))
    def edit(original: Function, target: Any, *args: Any, **kwargs: Any) -> Any:
        if len(args) != 1 or not _is_broadcast_part(target, args[0]) or args[0].is_contiguous() != is_refused:
            return original(target, *args, **kwargs)
        return _edit_in_order(break_id, lambda *operands: original(*operands, **kwargs), target, args[0])

    return edit


edit_by_row = _editing("own-row-edit", is_refused=True)
edit_by_column = _editing("own-column-edit", is_refused=False)
