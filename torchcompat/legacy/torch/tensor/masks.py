"""Masks as torch 1.1 had them: uint8 tensors of zeros and ones, with a number's arithmetic."""

import functools
import sys
from typing import Any, Dict, Tuple

import torch

from torchcompat import effects, versions
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import are_plain, is_mask
from torchcompat.legacy.torch.tensor._items import Items

_BOOL = getattr(torch, "bool", None)


def _is_bytes(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.dtype is torch.uint8


_on_masks = effects.only_if(lambda *operands: any(map(is_mask, operands)))


def _call_on_bytes(break_id: str, original: Function, args: Tuple[Any, ...], kwargs: Dict[str, Any]) -> Any:
    if (any(map(is_mask, args)) or (kwargs and any(map(is_mask, kwargs.values())))) and are_plain(args):
        effects.note(break_id)
        if is_mask(kwargs.get("out")):
            _turn_to_bytes(kwargs["out"])
        args = tuple(value.byte() if is_mask(value) else value for value in args)
        kwargs = {name: value.byte() if is_mask(value) else value for name, value in kwargs.items()}
    return original(*args, **kwargs)


def _update_as_bytes(break_id: str, original: Function, args: Tuple[Any, ...], kwargs: Dict[str, Any]) -> Any:
    if args and is_mask(args[0]) and are_plain(args):
        effects.note(break_id)
        _turn_to_bytes(args[0])
    return _call_on_bytes(break_id, original, args, kwargs)


def _turn_to_bytes(mask: Any) -> None:
    """Change the dtype of the very tensor, which others may hold, and of the tensor that it is a part of."""
    for tensor in (mask._base, mask):
        if is_mask(tensor):
            tensor.data = tensor.view(torch.uint8) if versions.at_least("torch", "1.8") else tensor.byte()


def _is_same_as_bool(args: Tuple[Any, ...], kwargs: Dict[str, Any]) -> bool:
    """Whether a product or a bitwise operation has only masks, or a float tensor that decides the dtype anyway."""
    operands = (*args, *kwargs.values())
    return all(map(is_mask, operands)) or any(
        isinstance(value, torch.Tensor) and value.dim() and value.is_floating_point() for value in operands
    )


@_on_masks
def count(original: Function, *args: Any, **kwargs: Any) -> Any:
    for value in args:  # this wraps much that is called often, and hardly ever on a mask
        if isinstance(value, torch.Tensor) and value.dtype is _BOOL:
            break
    else:
        if not kwargs:
            return original(*args)
    return _call_on_bytes("mask-arithmetic", original, args, kwargs)


@_on_masks
def count_in_place(original: Function, *args: Any, **kwargs: Any) -> Any:
    return _update_as_bytes("mask-arithmetic", original, args, kwargs)


@_on_masks
def combine(original: Function, *args: Any, **kwargs: Any) -> Any:
    return original(*args, **kwargs) if _is_same_as_bool(args, kwargs) else count(original, *args, **kwargs)


@_on_masks
def combine_in_place(original: Function, *args: Any, **kwargs: Any) -> Any:
    return original(*args, **kwargs) if _is_same_as_bool(args, kwargs) else count_in_place(original, *args, **kwargs)


def _is_zero_or_one(value: Any) -> bool:
    return is_mask(value) or (isinstance(value, (int, float)) and value in (0, 1))


@_on_masks
def compare(original: Function, *args: Any, **kwargs: Any) -> Any:
    """A mask stays one beside other masks, 0 and 1."""
    if any(map(is_mask, args)) and not all(map(_is_zero_or_one, args)):
        return _call_on_bytes("mask-arithmetic", original, args, kwargs)
    return original(*args, **kwargs)


def _storing(in_place: bool) -> Function:
    def store(original: Function, *args: Any, **kwargs: Any) -> Any:
        """For a function that puts its last argument into its first, or into a tensor of that dtype."""
        if len(args) > 1:
            tensor, value = args[0], args[-1]
            if is_mask(tensor) and not _is_zero_or_one(value):
                effects.note("mask-arithmetic")
                if in_place:
                    _turn_to_bytes(tensor)
                args = (tensor if in_place else tensor.byte(), *args[1:])
            elif is_mask(value) and _is_bytes(tensor):
                effects.note("mask-arithmetic")
                args = (*args[:-1], value.byte())
        return original(*args, **kwargs)

    return store


store, store_in_place = _storing(in_place=False), _storing(in_place=True)


class Storing(Items):
    def write(self, index: Any, value: Any) -> None:
        write = super().write
        store_in_place(lambda _, value: write(index, value), self.tensor, value)


def cast_like(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if args and is_mask(args[0]) and not is_mask(tensor):
        effects.note("mask-arithmetic")
        return tensor.to(args[0].device, torch.uint8)
    return original(tensor, *args, **kwargs)


def construct(original: Function, constructor: Any) -> Any:
    """For `torch.ByteTensor(mask)`."""
    made = original(constructor)
    return functools.partial(count, made) if getattr(constructor, "dtype", None) is torch.uint8 else made


def read_out(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    """`item`, `tolist` and `numpy`, after which the arithmetic is no longer torch's."""
    if is_mask(tensor):
        effects.note("mask-arithmetic")
        tensor = tensor.byte()
    return original(tensor, *args, **kwargs)


_on_truths = effects.only_if(lambda *operands: any(type(each) is bool or is_mask(each) for each in operands))


def _without_bools(args: Tuple[Any, ...]) -> Tuple[Any, ...]:
    if bool not in map(type, args) or not are_plain(args):
        return args
    effects.note("mask-subtraction")
    return tuple(int(value) if type(value) is bool else value for value in args)


@_on_truths
def subtract(original: Function, *args: Any, **kwargs: Any) -> Any:
    return _call_on_bytes("mask-subtraction", original, _without_bools(args), kwargs)


@_on_truths
def subtract_in_place(original: Function, *args: Any, **kwargs: Any) -> Any:
    return _update_as_bytes("mask-subtraction", original, _without_bools(args), kwargs)


def rank(original: Function, *args: Any, **kwargs: Any) -> Any:
    if args and not kwargs and not is_mask(args[0]):
        return original(*args)
    return _call_on_bytes("mask-ranking", original, args, kwargs)


@effects.only_if(_is_bytes)
def invert(original: Function, tensor: Any) -> Any:
    if not _is_bytes(tensor):
        return original(tensor)
    effects.note("byte-invert")
    return 1 - tensor


def select_with_bytes(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`masked_fill` and the like, whose second argument is the mask."""
    if len(args) > 1 and _is_bytes(args[1]):
        effects.note("byte-mask")
        args = (args[0], args[1].bool(), *args[2:])
    elif _is_bytes(kwargs.get("mask")):
        effects.note("byte-mask")
        kwargs["mask"] = kwargs["mask"].bool()
    return original(*args, **kwargs)


def _as_bool(index: Any) -> Any:
    if type(index) is tuple or (type(index) is list and any(map(_is_bytes, index[:1]))):
        return tuple(map(_as_bool, index))
    if _is_bytes(index):
        effects.note("byte-mask")
        return index.bool()
    array: Any = getattr(sys.modules.get("numpy"), "ndarray", ())
    if isinstance(index, array) and index.dtype == "uint8":
        effects.note("byte-mask")
        return index.astype(bool)
    return index


class ByBytes(Items):
    def write(self, index: Any, value: Any) -> None:
        super().write(_as_bool(index), value)


def put_with_bytes(original: Function, tensor: Any, indices: Any, *args: Any, **kwargs: Any) -> Any:
    return original(tensor, _as_bool(indices), *args, **kwargs)
