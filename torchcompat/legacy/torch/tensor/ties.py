"""Which of several equal extremes `max`, `min`, `argmax` and `argmin` picked.

From 1.0 on, the CPU picked the last of a contiguous tensor; else it picked the first. CUDA's kernel picked the first,
except along the last dimension, where the order of its threads decided.
"""

from typing import Any, Callable, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_mask, is_opaque, is_readable, may_matter
from torchcompat.legacy.torch._placement import is_written_before, placement

# Given a tensor and a dimension: a distinct positive rank for each position, of which the highest wins a tie.
Ranking = Callable[[Any, int], Any]

# Thread i took every 16th element from i on. Their results were merged in halves, and the lower thread won.
_THREADS = 16
_FEW = 200  # values, which Python compares in less time than it takes to launch the kernels


def _first(tensor: Any, dim: int) -> Any:
    return torch.arange(tensor.size(dim), 0, -1, device=tensor.device)


def _last(tensor: Any, dim: int) -> Any:
    return tensor.size(dim) + 1 - _first(tensor, dim)


def _by_thread(tensor: Any, dim: int) -> Any:
    if dim != tensor.dim() - 1:
        return _first(tensor, dim)
    positions = _last(tensor, dim) - 1
    bits = ((positions % (2 * bit) >= bit).long() * (_THREADS // (2 * bit)) for bit in (1, 2, 4, 8))
    return (_THREADS - sum(bits)) * tensor.size(dim) - positions


def _by_release(tensor: Any, dim: int) -> Any:
    return _first(tensor, dim) if is_written_before("1.0") else _last(tensor, dim)


def _by_layout(tensor: Any, dim: int) -> Any:
    # A comparison gave a contiguous mask whatever its operands were, and now keeps their layout.
    if tensor.is_contiguous() or (tensor._base is None and is_mask(tensor)):
        return _by_release(tensor, dim)
    if tensor._base is None and not is_written_before("1.0"):
        effects.warn_inexact(
            "equal extremes in a result that is not contiguous: the first is picked, as old torch did after arithmetic "
            "or a ReLU. After a function such as abs or sigmoid it picked the last"
        )
    return _first(tensor, dim)


def _by_launch(tensor: Any, dim: int) -> Any:
    effects.warn_inexact("equal extremes: the first is picked, where the GPU's pick depended on the kernel's launch")
    return _first(tensor, dim)


def _repicking(break_id: str, ranking_for: Callable[[Any], Optional[Ranking]], gives_values: bool) -> Function:
    """A wrapper for `max` and `min`, or for `argmax` and `argmin`."""

    def pick(original: Function, *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        if gives_values != isinstance(result, tuple) or "out" in kwargs:  # without a dimension, `max` gives no index
            return result
        tensor = args[0] if args else kwargs["input"]
        dim = args[1] if len(args) > 1 else kwargs.get("dim", kwargs.get("axis"))
        ranking = None if is_opaque(tensor) or isinstance(dim, str) or cannot_tie(tensor) else ranking_for(tensor)
        if ranking is None:
            return result
        tensor, dim = (tensor.reshape(-1), 0) if dim is None else (tensor, dim % tensor.dim())
        given = result[1] if gives_values else result
        kept = given.reshape([1 if each == dim else size for each, size in enumerate(tensor.shape)])
        indices = _best_of_ties(tensor, dim, kept, ranking)
        if indices is kept or not may_matter(indices != kept, break_id):
            return result
        if not gives_values:
            return indices.view(given.shape)
        # Gathered anew, so that the gradient goes to the element that was picked.
        return type(result)((tensor.gather(dim, indices).view(given.shape), indices.view(given.shape)))

    return pick


def cannot_tie(tensor: Any) -> bool:
    """True only where that is quick to tell."""
    count: int = tensor.numel()
    if count <= _FEW and type(tensor) is torch.Tensor and tensor.is_floating_point() and tensor.device.type == "cpu":
        return len(set(tensor.flatten().tolist())) == count
    return count < 2


def _best_of_ties(tensor: Any, dim: int, indices: Any, ranking: Ranking) -> Any:
    values = tensor.detach()
    extremes = values.gather(dim, indices)
    if values.device.type != "cpu":
        is_tied = values == extremes
    else:
        # The CPU compares floats several times as fast into floats as into a mask.
        is_tied = values.clone().eq_(extremes) if values.dtype.is_floating_point else (values == extremes).int()
        if is_tied.sum(dim, dtype=is_tied.dtype).max().item() < 2:
            return indices
    # Each score ends in its position, since a maximum without an index is several times as quick.
    size = tensor.size(dim)
    scores = ranking(tensor, dim) * size + _last(tensor, dim) - 1
    highest = _THREADS * size * (size + 1)
    if highest < 2**31:
        scores = scores.float() if is_tied.dtype is torch.float32 and highest < 2**24 else scores.int()
    scores = is_tied.type_as(scores).mul_(scores.view(-1, *[1] * (tensor.dim() - dim - 1)))
    best = scores.amax(dim, True) if hasattr(scores, "amax") else scores.max(dim, True)[0]
    return torch.where(best > 0, best.long() % size, indices)  # NaN equals nothing


def _as_max_did(tensor: Any) -> Optional[Ranking]:
    if tensor.device.type != "cpu":
        return _by_thread if tensor.is_cuda else None
    return None if placement.is_on_gpu(tensor) else _by_layout


def _as_max_did_unless_last(tensor: Any) -> Optional[Ranking]:
    ranking = _as_max_did(tensor)
    return None if ranking is _by_layout and tensor.is_contiguous() else ranking


def _on_cpu(ranking: Ranking) -> Callable[[Any], Optional[Ranking]]:
    return lambda tensor: ranking if tensor.device.type == "cpu" and not placement.is_on_gpu(tensor) else None


def _as_cuda_did(replaced_in: str) -> Callable[[Any], Optional[Ranking]]:
    """Under `--cpu`. The next kernel had no simple order, and from torch 1.7 the first is picked everywhere."""

    def ranking_for(tensor: Any) -> Optional[Ranking]:
        if not (placement.is_on_gpu(tensor) and is_written_before("1.7")):
            return None
        return _by_thread if is_written_before(replaced_in) else _by_launch

    return ranking_for


pick_as_then = _repicking("max-ties", _as_max_did, gives_values=True)
pick_last_index = _repicking("argmax-ties", _on_cpu(_by_release), gives_values=False)
pick_index_as_max = _repicking("argmax-as-max", _as_max_did_unless_last, gives_values=False)
pick_first = _repicking("early-ties", _on_cpu(_first), gives_values=True)
pick_first_index = _repicking("early-ties", _on_cpu(_first), gives_values=False)
pick_as_cuda = _repicking("cpu", _as_cuda_did("1.6"), gives_values=True)
pick_index_as_cuda = _repicking("cpu", _as_cuda_did("1.3"), gives_values=False)


def flatten_first(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    """torch 1.0's `argmax` without a dimension worked on a contiguous copy."""
    if not args and not kwargs and is_readable(input) and not input.is_contiguous():
        effects.note("argmax-flat")
        input = input.contiguous()
    return original(input, *args, **kwargs)
