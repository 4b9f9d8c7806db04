"""Views that old torch allowed: of any comparison's result, of a tensor's rows, and through `.data`."""

import contextlib
import weakref
from types import SimpleNamespace
from typing import Any, Dict, Iterator, Optional, Tuple

import torch

from torchcompat import effects, frames
from torchcompat._typing import Function
from torchcompat.errors import UsageError
from torchcompat.folders import relative
from torchcompat.legacy.torch._inspect import STOCK_CLASSES, calling_line, is_opaque

# The backward pass through indexed rows is quadratic in their number, which a long sequence should not pay for nothing.
_FEW_ROWS = 16
_COUNTS_USERS = hasattr(getattr(torch, "UntypedStorage", None), "resizable")
_last_copy: Dict[Tuple[str, int], int] = {}  # by line: in a loop, a view is dropped when the line makes the next


def view_or_copy(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(tensor, *args, **kwargs)
    except RuntimeError as error:
        if "view size is not compatible" not in str(error):
            raise
    effects.note("view-strides")
    if is_opaque(tensor) or getattr(tensor, "is_inference", bool)():  # the latter do not count their writes
        return original(tensor.contiguous(), *args, **kwargs)
    if _is_alone_in_its_storage(tensor) and _lay_out_contiguously(tensor):
        with contextlib.suppress(RuntimeError):
            return original(tensor, *args, **kwargs)
    copy = tensor.contiguous()
    view = original(copy, *args, **kwargs)
    _pass_on_writes(view, copy, tensor)
    return view


def _is_alone_in_its_storage(tensor: Any) -> bool:
    """Whether nothing but the tensor and its base would notice a move to other memory."""
    if type(tensor) not in STOCK_CLASSES or not _COUNTS_USERS:
        return False
    storage = tensor.untyped_storage()  # which is a user too. One that can't be resized is borrowed, as from numpy.
    users: int = torch._C._storage_Use_Count(storage._cdata)
    return users == 2 + (tensor._base is not None) and bool(storage.resizable())


def _lay_out_contiguously(tensor: Any) -> bool:
    """Move the result that `tensor` is a part of to the layout that old torch gave it. False if that can't be done."""
    whole = tensor if tensor._base is None else tensor._base
    if whole.is_contiguous() or whole.dtype != tensor.dtype or 0 in whole.stride():
        return False
    dims = sorted((dim for dim in range(whole.dim()) if whole.size(dim) > 1), key=whole.stride, reverse=True)
    moved = whole.detach().contiguous()

    def translated(distance: int) -> int:
        total = 0
        for dim in dims:
            steps, distance = divmod(distance, whole.stride(dim))
            total += steps * moved.stride(dim)
        return total

    offset = tensor.storage_offset() - whole.storage_offset()
    span = [(size - 1, stride) for size, stride in zip(tensor.shape, tensor.stride())]
    last = offset + sum(steps * stride for steps, stride in span)
    if translated(last) != translated(offset) + sum(steps * translated(stride) for steps, stride in span):
        return False  # a dimension of the view runs across several of the whole's
    part = moved.as_strided(tensor.shape, [translated(stride) for stride in tensor.stride()], translated(offset))
    whole.data, tensor.data = moved, part
    return True


def _pass_on_writes(view: Any, copy: Any, source: Any) -> None:
    """A write to either would have shown in both. Their counters tell of one, once the view is dropped.

    If that is on the line that made it, as in `x.view(-1)[picks] = 0`, the write can still reach the source in time.
    Otherwise the run may have read a stale value, and is stopped.
    """
    place, before = calling_line(), (copy._version, source._version)
    _last_copy[place] = id(copy)

    def check() -> None:
        # The source's counter also counts writes to the other parts of its base.
        if copy._version == before[0] and (source._version == before[1] or torch.equal(copy, source)):
            return
        running = [(frame.f_code.co_filename, frame.f_lineno) for frame in frames.outward()]
        if source._version == before[1] and place in running and _last_copy[place] == id(copy):
            source.copy_(copy)
        else:
            effects.refuse(
                UsageError(
                    f"the view at {relative(place[0])}:{place[1]} had to be a copy, and a later write did not reach "
                    "both it and its source (view-strides).\n  Next: add .contiguous() where the source is computed"
                )
            )

    weakref.finalize(view, check)


def contiguous_copy(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    result = original(self, *args, **kwargs)
    is_dense_copy = result is not self and isinstance(result, torch.Tensor) and result.layout is torch.strided
    if not is_dense_copy or result.is_contiguous() or "memory_format" in kwargs:
        return result
    effects.note("copy-layout")
    return result.contiguous()


def _has_guarded_rows(value: Any) -> bool:
    is_plain = type(value) in STOCK_CLASSES or type(value) is torch.nn.Parameter
    return is_plain and value.requires_grad and not value.is_leaf and value.dim() > 0 and torch.is_grad_enabled()


def iterate_rows(original: Function, value: Any, is_visibly_edited: bool = True) -> Any:
    """Iteration is `unbind` today, whose rows may not be edited. It was indexing, whose rows may."""
    if _has_guarded_rows(value) and (is_visibly_edited or len(value) <= _FEW_ROWS):
        return _noting_edits(value)
    return original(value, is_visibly_edited)


def _noting_edits(tensor: Any) -> Iterator[Any]:
    version = tensor._version
    try:
        yield from (tensor[index] for index in range(len(tensor)))
    finally:
        if tensor._version != version:
            effects.note("row-edit")


def unpack_rows(original: Function, value: Any, count: Optional[int], is_visibly_edited: bool = True) -> Any:
    if not _has_guarded_rows(value):
        return original(value, count, is_visibly_edited)
    if is_visibly_edited:  # the edit itself comes too late to be seen from here
        effects.note("row-edit")
    return [value[index] for index in range(len(value))]


def share_shape_with_data(original: Function, tensor: Any) -> Any:
    """For `tensor.data.resize_(...)` and the like, which reshaped the tensor itself."""
    return SimpleNamespace(data=_Data(tensor)) if isinstance(tensor, torch.Tensor) else original(tensor)


class _Data:
    def __init__(self, tensor: Any) -> None:
        self._tensor = tensor

    def __getattr__(self, name: str) -> Function:
        def reshape(*args: Any, **kwargs: Any) -> Any:
            data = self._tensor.data
            alias = data.new().set_(data)  # some releases refuse to reshape what `.data` returns
            getattr(alias, name)(*args, **kwargs)
            if name == "set_" or alias.shape != data.shape or alias.stride() != data.stride():
                self._tensor.data = alias
            effects.note("data-resize")
            return alias

        return reshape
