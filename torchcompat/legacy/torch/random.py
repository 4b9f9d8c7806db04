"""Random draws on the CPU that take from the generator what they took in torch 1.0."""

import math
from typing import Any, Callable, Tuple

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_readable

# Ranges of this width took 32 bits for each number, and now take 64.
_WIDE = range(2**28, 2**32)
_LOW = 2**27


def _is_on_cpu(tensor: Any) -> bool:
    return bool(tensor.device.type == "cpu")


def rehearse(call: Callable[[], Any], generator: Any, will_redraw: Function = _is_on_cpu) -> Any:
    """Let torch check the call, and settle shape, dtype and device. Rewind the generator if `will_redraw(result)`."""
    generator = generator or torch.default_generator
    state = generator.get_state()
    result = call()
    if will_redraw(result):
        generator.set_state(state)
    return result


def draw_32_bits(shape: Any, generator: Any) -> Any:
    """No call returns a whole 32-bit draw, so make it twice and join the remainders by 2**27 and by 33."""
    low = torch.empty(shape, dtype=torch.int64, device="cpu")
    rehearse(lambda: low.random_(0, _LOW, generator=generator), generator)
    rest = torch.empty_like(low).random_(0, 33, generator=generator)
    return low + _LOW * ((rest - low) * 8 % 33)  # 8 * 2**27 leaves 1 when divided by 33


def in_memory_order(tensor: Any) -> Any:
    """A view whose indices follow its memory."""
    return tensor.permute(sorted(range(tensor.dim()), key=tensor.stride, reverse=True))


def with_gaps(tensor: Any) -> Any:
    """An empty tensor like this one, but not contiguous, so that torch makes its normal numbers pair by pair."""
    return tensor.new_empty((*tensor.shape, 2))[..., 0]


def _bounded(call: Callable[[], Any], low: Any, high: Any, generator: Any) -> Any:
    if high is None or int(high) - int(low) not in _WIDE:
        return call()
    result = rehearse(call, generator)
    if _is_on_cpu(result):
        effects.note("random-range")
        places = in_memory_order(result.data)
        places.copy_(draw_32_bits(places.shape, generator) % (int(high) - int(low)) + int(low))
    return result


def random_(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    bounds = [0, None] if not args and "to" not in kwargs else [kwargs.get("from", 0), *args]
    low, high = [*bounds, kwargs["to"]][-2:] if "to" in kwargs else bounds[-2:]
    return _bounded(lambda: original(tensor, *args, **kwargs), low, high, kwargs.get("generator"))


def randint(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Also `randint_like`: what is not a size or a model tensor is a bound."""
    given = [value for value in args if not isinstance(value, (tuple, list, torch.Tensor))]
    given += [kwargs[name] for name in ("low", "high") if name in kwargs]
    has_tensor_bound = any(isinstance(value, torch.Tensor) for value in args[1:])
    low, high = [0, *given][-2:] if given and not has_tensor_bound else (0, None)
    return _bounded(lambda: original(*args, **kwargs), low, high, kwargs.get("generator"))


def multinomial(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Without replacement, each pick was one uniform draw, looked up among the weights that were left."""
    given = {**dict(zip(("input", "num_samples", "replacement"), args)), **kwargs}
    weights: Any = given.get("input")
    count = given.get("num_samples")
    is_changed = isinstance(weights, torch.Tensor) and weights.device.type == "cpu" and "out" not in given
    if not is_changed or not count or (given.get("replacement") and count > 1):
        return original(*args, **kwargs)
    generator = given.get("generator")
    picks = rehearse(lambda: original(*args, **kwargs), generator)
    effects.note("multinomial-stream")
    for row, chosen in zip(weights.detach().double().reshape(-1, weights.size(-1)).clone(), picks.view(-1, count)):
        for position in range(count):
            if not row.sum() > 0:
                raise RuntimeError("invalid multinomial distribution: too few non-zero categories to sample")
            chosen[position] = _draw_one(row, generator)
            row[chosen[position]] = 0
    return picks


def sample_category(original: Function, distribution: Any, sample_shape: Any = ()) -> Any:
    """`Categorical.sample`, whose call of `multinomial` is torch's own and so is not reached."""
    shape = torch.Size(sample_shape)
    if shape.numel() != 1:
        return original(distribution, sample_shape)
    weights = distribution.probs.reshape(-1, distribution.probs.size(-1))
    return multinomial(torch.multinomial, weights, 1, True).reshape(shape + distribution.batch_shape)


def _draw_one(weights: Any, generator: Any) -> int:
    threshold = torch.empty((), dtype=torch.float64, device="cpu").uniform_(generator=generator)
    cumulative = weights.cumsum(0)
    return int((cumulative / cumulative[-1] < threshold).sum())


def picking_by_keys(break_id: str, draw_keys: Function) -> Function:
    """A `multinomial` that, without replacement, picks the largest of `draw_keys(weights, generator)`."""

    def pick(original: Function, *args: Any, **kwargs: Any) -> Any:
        given = dict(zip(("input", "num_samples", "replacement"), args), **kwargs)
        weights: Any = given.get("input")
        if not is_readable(weights) or given.get("replacement"):
            return original(*args, **kwargs)
        picks = rehearse(lambda: original(*args, **kwargs), given.get("generator"))
        effects.note(break_id)
        return picks.copy_(draw_keys(weights.detach(), given.get("generator")).topk(picks.size(-1)).indices)

    return pick


def _uniform_keys(weights: Any, generator: Any) -> Any:
    return torch.empty_like(weights).uniform_(generator=generator).log() / weights


by_uniform_keys = picking_by_keys("multinomial-keys", _uniform_keys)  # as in torch 1.6 and 1.7


def truncated_normal(
    original: Function,
    tensor: Any,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Any = None,
) -> Any:
    effects.note("truncated-normal-stream")
    width = std * math.sqrt(2)
    low, high = (math.erf((bound - mean) / width) for bound in (a, b))
    with torch.no_grad():
        return tensor.uniform_(low, high, generator=generator).erfinv_().mul_(width).add_(mean).clamp_(a, b)


def _is_out_of_order(tensor: Any) -> bool:
    is_dense = isinstance(tensor, torch.Tensor) and tensor.layout is torch.strided
    return is_dense and not tensor.is_contiguous() and tensor.device.type == "cpu"


def _in_index_order(break_id: str) -> Tuple[Function, Function, Function]:
    """Draws went to the elements in the order of their indices. They go in the order of memory now."""

    def make_like(original: Function, *args: Any, **kwargs: Any) -> Any:
        if args and _is_out_of_order(args[0]) and "memory_format" not in kwargs:
            effects.note(break_id)
            kwargs["memory_format"] = torch.contiguous_format
        return original(*args, **kwargs)

    def fill(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        if not _is_out_of_order(tensor):
            return original(tensor, *args, **kwargs)
        effects.note(break_id)
        return tensor.copy_(original(with_gaps(tensor), *args, **kwargs))

    def initialize(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        with torch.no_grad():
            return fill(original, tensor, *args, **kwargs)

    return make_like, fill, initialize


draw_like, draw_into, draw_weights = _in_index_order("draw-order")
uniform_like, uniform_into, uniform_weights = _in_index_order("uniform-order")
