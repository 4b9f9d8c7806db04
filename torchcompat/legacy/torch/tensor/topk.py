"""The indices that `topk` gave for equal values up to torch 1.1: those that its quickselect and quicksort left."""

from typing import Any, List, Tuple

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_readable
from torchcompat.legacy.torch._placement import placement
from torchcompat.legacy.torch.tensor.ties import cannot_tie

Items = List[Tuple[float, int]]  # values with their indices

_MOST_VALUES = 100_000  # in the rows that have ties. Python takes a tenth of a second for them.
_SHORT = 10  # quicksort left a range of this length to a stable sort


def _partition(items: Items, low: int, high: int) -> Tuple[int, int]:
    """Around the median of three. Returns the pivot's place, and the start of the upper range."""

    def swap(a: int, b: int) -> None:
        items[a], items[b] = items[b], items[a]

    swap((low + high) // 2, low + 1)
    for a, b in (low + 1, high), (low, high), (low + 1, low):
        if items[a][0] > items[b][0]:
            swap(a, b)
    pivot, up, down = items[low][0], low + 1, high
    while up <= down:
        up, down = up + 1, down - 1
        while items[up][0] < pivot:
            up += 1
        while items[down][0] > pivot:
            down -= 1
        if up <= down:
            swap(up, down)
    swap(low, down)
    return down, up


def _select(items: Items, rank: int) -> None:
    low, high = 0, len(items) - 1
    while high > low + 1:
        place, upper = _partition(items, low, high)
        low, high = upper if place <= rank else low, place - 1 if place >= rank else high
    if high > low and items[low][0] > items[high][0]:
        items[low], items[high] = items[high], items[low]


def _sorted(items: Items) -> Items:
    ranges = [(0, len(items) - 1)] if len(items) > _SHORT + 1 else []
    while ranges:
        low, high = ranges.pop()
        place, upper = _partition(items, low, high)
        ranges += [(start, end) for start, end in ((low, place - 1), (upper, high)) if end - start >= _SHORT]
    return sorted(items, key=lambda item: item[0])


def _indices(row: List[float], k: int, largest: bool, is_sorted: bool) -> List[int]:
    items = [(value, index) for index, value in enumerate(row)]
    if largest:
        if k < len(items):
            _select(items, len(items) - k - 1)
        best = [(-value, index) for value, index in items[-k:]]
        best = _sorted(best) if is_sorted else best
    else:
        _select(items, k - 1)
        best = [*_sorted(items[: k - 1]), items[k - 1]] if is_sorted else items[:k]
    return [index for _, index in best]


def topk(original: Function, *args: Any, **kwargs: Any) -> Any:
    result = original(*args, **kwargs)
    given = dict(zip(("input", "k", "dim", "largest", "sorted"), args), **kwargs)
    tensor, dim, largest = given["input"], given.get("dim", -1), given.get("largest", True)
    if "out" in given or not is_readable(tensor) or not tensor.dim() or not result[1].numel():
        return result
    k, size = result[1].size(dim), tensor.size(dim)
    values = tensor.detach()
    best = values.topk(min(k + 1, size), dim, largest)[0]
    if cannot_tie(best):
        return result
    rows, best = (each.transpose(dim, -1).reshape(-1, each.size(dim)) for each in (values, best))
    tied = (best[:, 1:] == best[:, :-1]).any(1).nonzero().view(-1)
    if not len(tied):
        return result
    if len(tied) * size > _MOST_VALUES or (rows[tied] != rows[tied]).any():
        effects.warn_inexact("topk met equal values, of which old torch may have picked others")
        return result
    if placement.is_on_gpu(tensor):
        effects.warn_inexact("topk met equal values. They are picked as on the old CPU; a GPU may have picked others")
    moved = result[1].transpose(dim, -1).clone().contiguous()
    picks = [_indices(row, k, largest, given.get("sorted", True)) for row in rows[tied].tolist()]
    moved.view(-1, k)[tied] = moved.new_tensor(picks)
    indices = moved.transpose(dim, -1).contiguous()
    if torch.equal(indices, result[1]):
        return result
    effects.note("topk-ties")
    return type(result)((tensor.gather(dim, indices), indices))
