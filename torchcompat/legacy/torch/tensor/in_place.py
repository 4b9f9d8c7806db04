"""Edits in place that old torch did not check, and operators that were not in place."""

import atexit
import itertools
import weakref
from typing import Any, Callable, Tuple

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import STOCK_CLASSES, are_plain, calling_line, is_opaque
from torchcompat.legacy.torch.tensor._items import Items

_of_a_tensor = effects.only_if(lambda left, right: isinstance(left, torch.Tensor))


def _allowing(break_id: str, refusal: str, can_redo: Callable[..., bool], redo: Function) -> Tuple[Function, type]:
    """The wrappers for operators and methods, and for assignments, that `redo` an edit which torch refused."""

    @_of_a_tensor
    def edit(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return original(tensor, *args, **kwargs)
        except RuntimeError as error:
            if refusal not in str(error) or not can_redo(tensor, *args):
                raise
        redo(lambda *operands: original(*operands, **kwargs), tensor, *args)
        effects.note(break_id)
        return tensor

    class Assignment(Items):
        def write(self, index: Any, value: Any) -> None:
            try:
                return super().write(index, value)
            except RuntimeError as error:
                if refusal not in str(error):
                    raise
                part = self.tensor[index]
                if _whole(part) is not _whole(self.tensor) or not can_redo(part, value):  # indexing may give a copy
                    raise
            redo(_assign, part, value)
            return effects.note(break_id)

    return edit, Assignment


def _assign(tensor: Any, value: Any) -> None:
    tensor[...] = value


def _whole(tensor: Any) -> Any:
    return tensor if tensor._base is None else tensor._base


def _need_gradients(*values: Any) -> bool:
    return torch.is_grad_enabled() and any(getattr(value, "requires_grad", False) for value in values)


def _reads_ahead(target: Any, source: Any = None, *options: Any) -> bool:
    """Whether going from first to last reads each element before it is overwritten."""
    has_same_layout = isinstance(source, torch.Tensor) and (target.shape, target.stride()) == (
        source.shape,
        source.stride(),
    )
    return has_same_layout and target.is_contiguous() and source.storage_offset() > target.storage_offset()


def _write_from_a_copy(write: Function, target: Any, source: Any, *options: Any) -> None:
    write(target, source.clone(), *options)


def _write_in_turn(write: Function, target: Any, source: Any) -> None:
    turns = [range(size) if not stride else [slice(None)] for size, stride in zip(target.shape, target.stride())]
    for index in itertools.product(*turns):
        write(target[index], source.expand_as(target)[index] if isinstance(source, torch.Tensor) else source)


def _sets_initial_values(target: Any, *sources: Any) -> bool:
    """Any other leaf may be a buffer for results, whose gradients must not be lost."""
    whole = _whole(target)
    others = [source for source in sources if isinstance(source, torch.Tensor) and _whole(source) is not whole]
    return isinstance(whole, torch.nn.Parameter) or not _need_gradients(*others)


def _write_without_gradients(write: Function, *operands: Any) -> None:
    with torch.no_grad():
        write(*operands)


shift, shift_items = _allowing(
    "overlapping-write", "some elements of the input tensor and the written-to", _reads_ahead, _write_from_a_copy
)
write_in_turn, write_in_turn_items = _allowing(
    "expanded-write",
    "more than one element of the written-to",
    lambda *operands: len(operands) == 2 and are_plain(operands) and not _need_gradients(*operands),
    _write_in_turn,
)
edit_leaf, edit_leaf_items = _allowing(
    "parameter-view-inplace", "a view of a leaf Variable", _sets_initial_values, _write_without_gradients
)

# Watching for an edit costs more than the split itself, and a model makes the same edits in every step.
_watches = iter(range(1000))


def _splitting(unchecked: str) -> Function:
    def split(original: Function, *args: Any, **kwargs: Any) -> Any:
        whole: Any = args[0] if args else None
        is_recorded = type(whole) in STOCK_CLASSES and whole.grad_fn is not None and torch.is_grad_enabled()
        sizes = [*args[1:2], *(value for name, value in kwargs.items() if name != "dim")] if kwargs else args[1:2]
        if not is_recorded or len(sizes) != 1 or not isinstance(sizes[0], (int, list, tuple)) or is_opaque(whole):
            return original(*args, **kwargs)
        method = getattr(whole, unchecked if isinstance(sizes[0], int) else "unsafe_split_with_sizes")
        pieces = method(sizes[0], args[2] if len(args) > 2 else kwargs.get("dim", 0))
        for piece, _ in zip(pieces, _watches):
            check = weakref.finalize(piece, _note_if_edited, piece.detach(), piece._version, *calling_line())
            atexit.register(check)  # anew, to come before the summary
        return pieces

    return split


def _note_if_edited(piece: Any, version: int, file: str, line: int) -> None:
    if piece._version != version:
        # An effect is put down to the running line, which by now is another than that of the split.
        eval(compile("\n" * (line - 1) + "note('split-inplace')", file, "eval"), {"note": effects.note})


chunk, split = _splitting("unsafe_chunk"), _splitting("unsafe_split")


def _on_a_copy(break_id: str) -> Function:
    @_of_a_tensor
    def update(original: Function, left: Any, right: Any) -> Any:
        if isinstance(left, torch.Tensor) and are_plain([right]):
            effects.note(break_id)
            left = (torch.broadcast_tensors(left, right)[0] if isinstance(right, torch.Tensor) else left).clone()
        return original(left, right)

    return update


floor_divide_a_copy = _on_a_copy("floor-division-in-place")
remainder_of_a_copy = _on_a_copy("remainder-in-place")
