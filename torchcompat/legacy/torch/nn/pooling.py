"""Pooling of an input that is smaller than the window, and averages over padding."""

from typing import Any, Dict, List, Optional

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import STOCK_CLASSES
from torchcompat.legacy.torch.nn._layers import altered


class _Pooling:
    def __init__(self, rank: int, *options: str) -> None:
        self._rank = rank
        self._options = options  # the function's, in order

    def call(self, original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
        options = dict(zip(self._options, args), **kwargs)
        fitted = self._fitted(input, options)
        return original(input, **{**options, **fitted}) if fitted else original(input, *args, **kwargs)

    def forward(self, original: Function, layer: Any, input: Any) -> Any:
        fitted = self._fitted(input, vars(layer))
        return original(altered(layer, **fitted) if fitted else layer, input)

    def _fitted(self, input: Any, options: Dict[str, Any]) -> Optional[Dict[str, Any]]:
        """A window that is cut to the input along the axes where it sticks out. None if it fits, or never did."""
        kernel = options.get("kernel_size")
        if type(input) not in STOCK_CLASSES or input.dim() <= self._rank or options.get("ceil_mode"):
            return None
        lengths = input.shape[-self._rank :]
        if type(kernel) is int and kernel <= min(lengths):  # nearly always, so it comes before any other work
            return None
        if not isinstance(kernel, (int, tuple, list)) or set(self._each(options.get("dilation", 1))) != {1}:
            return None
        rooms = [length + 2 * side for length, side in zip(lengths, self._each(options.get("padding", 0)))]
        excesses = [size - room for size, room in zip(self._each(kernel), rooms)]
        strides = self._each(options.get("stride") or kernel)
        if max(excesses) <= 0 or any(excess >= stride for excess, stride in zip(excesses, strides)):
            return None
        effects.note("pool-small-input")
        return {"kernel_size": list(map(min, self._each(kernel), rooms)), "stride": strides}

    def _each(self, sizes: Any) -> List[int]:
        sizes = list(sizes) if isinstance(sizes, (tuple, list)) else [sizes]
        return sizes * self._rank if len(sizes) == 1 else sizes  # type: ignore[no-any-return]


def average_without_padding(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    options = dict(zip(_OF_AVERAGE, args), **kwargs)
    padding = options.get("padding", 0)
    if "count_include_pad" not in options and any(padding if isinstance(padding, (tuple, list)) else [padding]):
        effects.note("average-padding")
        kwargs["count_include_pad"] = False
    return original(input, *args, **kwargs)


_OF_MAX = ("kernel_size", "stride", "padding", "dilation", "ceil_mode", "return_indices")
_OF_AVERAGE = ("kernel_size", "stride", "padding", "ceil_mode", "count_include_pad", "divisor_override")
max_pool1d, max_pool2d = _Pooling(1, *_OF_MAX), _Pooling(2, *_OF_MAX)
avg_pool1d, avg_pool2d = _Pooling(1, *_OF_AVERAGE), _Pooling(2, *_OF_AVERAGE)
