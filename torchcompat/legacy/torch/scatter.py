"""torch_scatter in plain torch. Its releases differ in what `scatter_max` and `scatter_min` start from."""

import functools
from typing import Any, Dict, Optional, Tuple

import torch

from torchcompat import context
from torchcompat.versions import release

Tensor = Any

_REDUCTIONS = ("sum", "add", "mul", "mean", "min", "max")


def names(pin: Optional[str]) -> Dict[str, Any]:
    """Those of the release that the project pins, or else of that of its torch's time."""
    written_for = release(context.written_for() or "2.0")
    of_its_time = "1.1" if written_for < (1, 1, 0) else "1.4" if written_for < (1, 4, 0) else "2.1"
    version = release(pin or of_its_time)
    found = {name: value for name, value in globals().items() if name.startswith("scatter_")}
    found.update(scatter_sum=scatter_add, broadcast=_broadcast, gen=_prepared, __version__=pin or of_its_time)
    for name, sign in (("max", 1), ("min", -1)):
        found[f"scatter_{name}"] = functools.partial(_extreme, version, sign)
    reducers = {name: found[f"scatter_{name}"] for name in _REDUCTIONS}
    found.update(scatter=functools.partial(_scatter, reducers), gather_coo=_gather_coo, gather_csr=_gather_csr)
    for layout, segment in (("coo", _segment_coo), ("csr", _segment_csr)):
        found[f"segment_{layout}"] = functools.partial(segment, reducers)
    return found


def _broadcast(index: Tensor, src: Tensor, dim: int) -> Tensor:
    dim = range(src.dim())[dim]
    shape = [1] * dim + [index.size(0)] if index.dim() == 1 else list(index.shape)
    return index.reshape(shape + [1] * (src.dim() - len(shape))).expand_as(src)


def _prepared(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor = None, dim_size: Any = None, fill_value: Any = 0
) -> Tuple[Tensor, Tensor, Tensor, int]:
    dim = range(src.dim())[dim]
    if out is None:
        shape = list(src.shape)
        shape[dim] = int(dim_size) if dim_size is not None else int(index.max()) + 1 if index.numel() else 0
        out = src.new_full(shape, fill_value)
    return src, out, _broadcast(index, src, dim), dim


def scatter_add(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor = None, dim_size: Any = None, fill_value: Any = 0
) -> Tensor:
    src, out, index, dim = _prepared(src, index, dim, out, dim_size, fill_value)
    return out.scatter_add_(dim, index, src)


def scatter_sub(src: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return scatter_add(-src, *args, **kwargs)


def scatter_mul(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor = None, dim_size: Any = None, fill_value: Any = 1
) -> Tensor:
    src, out, index, dim = _prepared(src, index, dim, out, dim_size, fill_value)
    if not hasattr(out, "scatter_reduce_"):
        raise NotImplementedError("the stand-in for torch_scatter's `scatter_mul` needs torch 1.12 or later")
    return out.scatter_reduce_(dim, index, src, "prod")


def scatter_div(src: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return scatter_mul(1 / src, *args, **kwargs)


def _counts(src: Tensor, index: Tensor, dim: int, size: int) -> Tensor:
    return scatter_add(torch.ones_like(src), index, dim, None, size)


def scatter_mean(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor = None, dim_size: Any = None, fill_value: Any = 0
) -> Tensor:
    out = scatter_add(src, index, dim, out, dim_size, fill_value)
    counts = _counts(src, index, dim, out.size(dim)).clamp(min=1)
    return out.div_(counts) if out.is_floating_point() else out.copy_(out.double() / counts.double())


def scatter_std(
    src: Tensor, index: Tensor, dim: int = -1, out: Tensor = None, dim_size: Any = None, unbiased: bool = True
) -> Tensor:
    src, out, index, dim = _prepared(src, index, dim, out, dim_size)
    deviations = src - scatter_mean(src, index, dim, None, out.size(dim)).gather(dim, index)
    counts = _counts(src, index, dim, out.size(dim)) - int(unbiased)
    return (out.scatter_add_(dim, index, deviations * deviations) / counts.clamp(min=1)).sqrt()


def _greatest(out: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    if hasattr(out, "scatter_reduce_"):
        return out.clone().scatter_reduce_(dim, index, src, "amax")
    values, order = src.cpu().sort(dim)  # on the CPU the last write stays
    return torch.max(out, out.cpu().clone().scatter_(dim, index.cpu().gather(dim, order), values).to(out.device))


def _extreme(
    version: Tuple[int, ...],
    sign: int,
    src: Tensor,
    index: Tensor,
    dim: int = -1,
    out: Tensor = None,
    dim_size: Any = None,
    fill_value: Any = None,
) -> Tuple[Tensor, Tensor]:
    """The values and their positions. Release 2 takes the first of equals, and leaves zero where there is none."""
    is_second, is_given = version >= (2,), out is not None
    if fill_value is None:
        limits = (torch.finfo if src.is_floating_point() else torch.iinfo)(src.dtype)
        fill_value = 0 if version < (1, 3) else limits.min if sign > 0 else limits.max
    src, out, index, dim = _prepared(src, index, dim, out, dim_size, fill_value)
    length = src.size(dim)
    if not src.numel():
        return out.zero_() if is_second and not is_given else out, index.new_full(out.shape, 0 if is_second else -1)

    def ordered(values: Tensor) -> Tensor:
        return values if sign > 0 else -values if values.is_floating_point() else -1 - values

    keys, start = ordered(src.detach()), ordered(out.detach())
    best = _greatest(start, dim, index, keys).gather(dim, index)
    wins = (keys == best) & (keys > start.gather(dim, index)) if is_second else keys == best
    steps = torch.arange(length, device=src.device)
    ranks = _broadcast(length - steps if is_second else steps + 1, src, dim) * wins.long()
    ranks = _greatest(index.new_zeros(out.shape), dim, index, ranks)  # 0 where nothing wins
    positions = length - ranks if is_second else ranks - 1
    rest = torch.zeros_like(out) if is_second and not is_given else out.clone()
    values = torch.where(ranks > 0, src.gather(dim, positions.clamp(0, length - 1)), rest)
    return out.copy_(values) if is_given else values, positions


def _centred(src: Tensor, index: Tensor, dim: int, dim_size: Any = None) -> Tuple[Tensor, Tensor, Tensor]:
    """Each value less the greatest of its group; those greatest; and the whole index."""
    src, lowest, index, dim = _prepared(src, index, dim, None, dim_size, float("-inf"))
    greatest = _greatest(lowest, dim, index, src.detach())
    return src - greatest.gather(dim, index), greatest, index


def scatter_softmax(src: Tensor, index: Tensor, dim: int = -1, eps: float = 1e-12, dim_size: Any = None) -> Tensor:
    return scatter_log_softmax(src, index, dim, eps, dim_size).exp()


def scatter_log_softmax(src: Tensor, index: Tensor, dim: int = -1, eps: float = 1e-12, dim_size: Any = None) -> Tensor:
    centred, _, index = _centred(src, index, dim, dim_size)
    return centred - (scatter_add(centred.exp(), index, dim) + eps).gather(dim, index).log()


def scatter_logsumexp(src: Tensor, index: Tensor, dim: int = -1, *, dim_size: Any = None, eps: float = 1e-12) -> Tensor:
    centred, greatest, index = _centred(src, index, dim, dim_size)
    powers = centred.masked_fill(centred != centred, float("-inf")).exp()
    return (scatter_add(powers, index, dim, None, greatest.size(dim)) + eps).log() + greatest


def _scatter(
    reducers: Dict[str, Any],
    src: Tensor,
    index: Tensor,
    dim: int = -1,
    out: Tensor = None,
    dim_size: Any = None,
    reduce: str = "sum",
) -> Tensor:
    result = reducers[reduce](src, index, dim, out, dim_size)
    return result[0] if reduce in ("min", "max") else result


def _segment_coo(
    reducers: Dict[str, Any], src: Tensor, index: Tensor, out: Tensor = None, dim_size: Any = None, reduce: str = "sum"
) -> Tensor:
    return _scatter(reducers, src, index, index.dim() - 1, out, dim_size, reduce)


def _segment_csr(reducers: Dict[str, Any], src: Tensor, indptr: Tensor, *, reduce: str = "sum") -> Tensor:
    """What lies before the first pointer or after the last goes to two more segments, so that no value is read."""
    dim, bounds = indptr.dim() - 1, _one_row(indptr)
    starts = bounds.new_zeros(src.size(dim) + 1).index_add_(0, bounds, torch.ones_like(bounds))
    segments = _scatter(reducers, src, starts.cumsum(0)[:-1], dim, None, len(bounds) + 1, reduce)
    return segments.narrow(dim, 1, len(bounds) - 1).clone()


def _gather_coo(src: Tensor, index: Tensor) -> Tensor:
    if index.numel() != index.size(-1):
        raise NotImplementedError("the stand-in for torch_scatter takes one row of indices")
    return src.index_select(index.dim() - 1, index.reshape(-1))


def _gather_csr(src: Tensor, indptr: Tensor) -> Tensor:
    bounds = _one_row(indptr)
    return src.index_select(indptr.dim() - 1, torch.repeat_interleave(bounds[1:] - bounds[:-1]))


def _one_row(indptr: Tensor) -> Tensor:
    if indptr.numel() != indptr.size(-1):
        raise NotImplementedError("the stand-in for torch_scatter takes one row of pointers")
    return indptr.reshape(-1)
