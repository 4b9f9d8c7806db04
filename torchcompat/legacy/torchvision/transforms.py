"""torchvision's old keywords and its old `Normalize`."""

import numbers
from typing import Any, Set

import torch

from torchcompat import effects, versions
from torchcompat._typing import Function
from torchcompat.legacy.torch._placement import is_written_before
from torchcompat.legacy.torchvision._caller import drops_result

_RENAMED = {"range": "value_range", "fillcolor": "fill", "resample": "interpolation"}
_CROP = {"i": "top", "j": "left", "h": "height", "w": "width"}
_LAYOUT = ("nrow", "padding", "normalize", "value_range", "scale_each", "pad_value", "format")


def with_old_keywords(original: Function, *args: Any, **kwargs: Any) -> Any:
    for old in _RENAMED.keys() & kwargs.keys():
        effects.note("torchvision-keywords")
        value = kwargs.pop(old)
        if value is not None:
            kwargs[_RENAMED[old]] = _interpolation(value) if old == "resample" else value
    return original(*args, **kwargs)


def _interpolation(pillow_filter: int) -> Any:
    from torchvision.transforms import InterpolationMode

    return InterpolationMode(("nearest", "lanczos", "bilinear", "bicubic", "box", "hamming")[pillow_filter])


def naming_size_order(text: str) -> Function:
    """`Scale` is `Resize` now, and a swap would harm code of the same months that was written for the latter."""

    def wrapper(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        if isinstance(self.size, (list, tuple)) and len(set(self.size)) == 2:
            effects.note_inexact(text)

    return wrapper


def save_image(original: Function, *args: Any, **kwargs: Any) -> Any:
    if "filename" in kwargs:
        effects.note("torchvision-arguments")
        kwargs["fp"] = kwargs.pop("filename")
    if len(args) > 2 and isinstance(args[2], numbers.Integral) and versions.at_least("torchvision", "0.9"):
        effects.note("torchvision-arguments")
        return original(*args[:2], **dict(zip(_LAYOUT, args[2:])), **kwargs)
    return original(*args, **kwargs)


def crop(original: Function, *args: Any, **kwargs: Any) -> Any:
    if _CROP.keys() & kwargs.keys():
        effects.note("torchvision-arguments")
    return original(*args, **{_CROP.get(name, name): value for name, value in kwargs.items()})


def normalize(original: Function, tensor: Any, mean: Any, std: Any, *args: Any, **kwargs: Any) -> Any:
    if _is_mismatched(tensor, mean, std):
        return _normalize_in_pairs(tensor, mean, std)
    return original(tensor, mean, std, *args, **kwargs)


def call_normalize(original: Function, self: Any, tensor: Any) -> Any:
    if _is_mismatched(tensor, self.mean, self.std):
        return _normalize_in_pairs(tensor, self.mean, self.std)
    return original(self, tensor)


def first_channel(original: Function, tensor: Any, mean: Any, std: Any, *args: Any, **kwargs: Any) -> Any:
    if _takes_one_channel(tensor, mean, std):
        return _normalize_in_pairs(tensor, mean, std, "torchvision-normalize-one-mean")
    return original(tensor, mean, std, *args, **kwargs)


def call_on_first_channel(original: Function, self: Any, tensor: Any) -> Any:
    return first_channel(lambda *_: original(self, tensor), tensor, self.mean, self.std)


def _takes_one_channel(tensor: Any, mean: Any, std: Any) -> bool:
    if 1 not in _lengths(tensor, mean, std) or len(tensor) == 1:
        return False
    if is_written_before("1.0"):
        return True
    effects.warn_inexact(
        "Normalize has one mean for several channels, and applies it to all, as torchvision did from 0.2.2 on. "
        "0.2.1, which also went with torch 1.0, changed the first channel alone; --written-for 0.4.1 gives that"
    )
    return False


def in_place(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    return _copied_back(tensor, original(tensor, *args, **kwargs))


def call_in_place(original: Function, self: Any, tensor: Any) -> Any:
    return _copied_back(tensor, original(self, tensor))


def _copied_back(tensor: Any, result: Any) -> Any:
    if result is tensor or not drops_result():
        return result
    effects.note("torchvision-normalize-in-place")
    return tensor.copy_(result)


def init_whitening(original: Function, self: Any, transformation_matrix: Any, *args: Any, **kwargs: Any) -> None:
    if not args and not kwargs:
        effects.note("torchvision-whitening-mean")
        args = (transformation_matrix.new_zeros(len(transformation_matrix)),)
    original(self, transformation_matrix, *args, **kwargs)


def _lengths(tensor: Any, mean: Any, std: Any) -> Set[int]:
    """Of the statistics. Empty unless both are sequences, and the tensor is one image."""
    are_sequences = all(getattr(values, "ndim", 1) and hasattr(values, "__len__") for values in (mean, std))
    return {len(mean), len(std)} if are_sequences and isinstance(tensor, torch.Tensor) and tensor.dim() == 3 else set()


def _is_mismatched(tensor: Any, mean: Any, std: Any) -> bool:
    """Whether the statistics cannot be broadcast over one image's channels."""
    return any(length not in (1, len(tensor)) for length in _lengths(tensor, mean, std))


def _normalize_in_pairs(tensor: Any, mean: Any, std: Any, break_id: str = "torchvision-normalize") -> Any:
    """In place, and only as far as the shortest of the three goes."""
    effects.note(break_id)
    for index in range(min(len(tensor), len(mean), len(std))):
        tensor[index].sub_(mean[index]).div_(std[index])
    return tensor
