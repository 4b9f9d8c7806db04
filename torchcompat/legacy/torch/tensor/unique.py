"""`unique` on the CPU, which gave its values in the order of a hash set of GCC's C++ library."""

import bisect
import struct
from typing import Any, Dict, List

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_readable
from torchcompat.legacy.torch._placement import placement

# The sizes that the set could have. It took the first with a bucket for each element of the input.
_SIZES = """
    2 3 5 7 11 13 17 19 23 29 31 37 41 43 47 53 59 61 67 71 73 79 83 89 97 103 109 113 127 137 139 149 157 167 179
    193 199 211 227 241 257 277 293 313 337 359 383 409 439 467 503 541 577 619 661 709 761 823 887 953 1031 1109
    1193 1289 1381 1493 1613 1741 1879 2029 2179 2357 2549 2753 2971 3209 3469 3739 4027 4349 4703 5087 5503 5953
    6427 6949 7517 8123 8783 9497 10273 11113 12011 12983 14033 15173 16411 17749 19183 20753 22447 24281 26267
    28411 30727 33223 35933 38873 42043 45481 49201 53201 57557 62233 67307 72817 78779 85229 92203 99733 107897
    116731 126271 136607 147793 159871 172933 187091 202409 218971 236897 256279 277261 299951 324503 351061 379787
    410857 444487 480881 520241 562841 608903 658753 712697 771049 834181 902483 976369 1056323 1142821 1236397
    1337629 1447153 1565659 1693859 1832561 1982627 2144977 2320627 2510653 2716249 2938679 3179303 3439651 3721303
    4026031 4355707 4712381 5098259 5515729 5967347 6456007 6984629 7556579 8175383 8844859 9569143 10352717
    11200489 12117689 13109983 14183539 15345007 16601593 17961079 19431899
"""
_BUCKETS = [int(size) for size in _SIZES.split()]
_WORD = 2**64
_FACTOR, _SEED = 0xC6A4A7935BD1E995, 0xC70F6907


def _hash(value: Any, dtype: Any) -> int:
    """An integer is its own hash. A float's is the 64-bit MurmurHash2 of its bytes."""
    if not dtype.is_floating_point or value == 0:
        return int(value) % _WORD
    data = struct.pack("<d" if dtype is torch.float64 else "<f", value)
    word = int.from_bytes(data, "little")
    if len(data) == 8:
        word = _fold(word * _FACTOR) * _FACTOR
    state = (_SEED ^ len(data) * _FACTOR ^ word) * _FACTOR
    return _fold(_fold(state) * _FACTOR)


def _fold(word: int) -> int:
    word %= _WORD
    return word ^ word >> 47


def _in_set_order(values: Any, inverse: Any) -> List[int]:
    """The positions of the sorted `values`. A new bucket went before all others, and a new value before its bucket."""
    size = _BUCKETS[min(bisect.bisect_left(_BUCKETS, inverse.numel()), len(_BUCKETS) - 1)]
    buckets: Dict[int, List[int]] = {}
    numbers = values.tolist()
    for position in dict.fromkeys(inverse.flatten().tolist()):
        buckets.setdefault(_hash(numbers[position], values.dtype) % size, []).append(position)
    return [position for bucket in buckets.values() for position in bucket][::-1]


def unique(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    given = dict(zip(("sorted", "return_inverse", "dim"), args), **kwargs)
    if "return_counts" in given or args[3:] or isinstance(given.get("dim"), bool):  # which only later code passes
        return original(input, *args, **kwargs)
    if args[2:]:  # the third argument is `return_counts` now
        effects.note("unique-order")
    is_sorted = given.get("sorted") or given.get("dim") is not None or placement.is_on_gpu(input)
    if is_sorted or not is_readable(input) or not input.numel():
        return original(input, **given)
    values, inverse = original(input, sorted=True, return_inverse=True)
    order = inverse.new_tensor(_in_set_order(values, inverse))
    if not torch.equal(order, order.sort()[0]):
        effects.note("unique-order")
    return (values[order], order.argsort()[inverse]) if given.get("return_inverse") else values[order]


def sort_as_cuda(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    """Under `--cpu`. A GPU sorted whatever it was told."""
    if not placement.is_on_gpu(input):
        return original(input, *args, **kwargs)
    return original(input, True, *args[1:], **kwargs) if args else original(input, **{**kwargs, "sorted": True})
