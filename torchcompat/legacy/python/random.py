"""Arguments that Python's `random` no longer takes. Each wrapper serves the function and the method of `Random`."""

import collections.abc
import random
import sys
from typing import Any, Tuple

from torchcompat import effects
from torchcompat._typing import Function


def seed(original: Function, *args: Any, **kwargs: Any) -> Any:
    generator, args = _split(args)
    if args:
        args = (_seed(args[0]), *args[1:])
    return original(*generator, *args, **{key: _seed(value) for key, value in kwargs.items()})


def seed_by_old_hash(original: Function, *args: Any, **kwargs: Any) -> Any:
    generator, args = _split(args)
    if args and isinstance(args[0], tuple):
        args = (_old_hash(args[0]) % 2**sys.hash_info.width, *args[1:])
        effects.note("random-seed-tuple")
    return original(*generator, *args, **kwargs)


def sample(original: Function, *args: Any, **kwargs: Any) -> Any:
    generator, args = _split(args)
    if args:
        args = (_sequence(args[0]), *args[1:])
    return original(*generator, *args, **{key: _sequence(value) for key, value in kwargs.items()})


def shuffle(original: Function, *args: Any, **kwargs: Any) -> Any:
    generator, args = _split(args)
    draw = args[1] if len(args) == 2 else kwargs.pop("random", None)
    if draw is None:
        return original(*generator, *args[:1], **kwargs)
    effects.note("random-shuffle-function")
    items = args[0] if args else kwargs["x"]
    for last in range(len(items) - 1, 0, -1):
        chosen = int(draw() * (last + 1))
        items[last], items[chosen] = items[chosen], items[last]
    return None


def with_whole_floats(original: Function, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(*args, **kwargs)
    except TypeError:
        generator, args = _split(args)
        if not all(hasattr(bound, "__int__") for bound in (*args, *kwargs.values())):
            raise
    result = original(*generator, *map(_whole, args), **{key: _whole(value) for key, value in kwargs.items()})
    effects.note("random-float-bounds")
    return result


def _split(args: Tuple[Any, ...]) -> Tuple[Tuple[Any, ...], Tuple[Any, ...]]:
    """A method's `self`, if there is one, and the other arguments."""
    count = 1 if args and isinstance(args[0], random.Random) else 0
    return args[:count], args[count:]


def _seed(value: Any) -> Any:
    if value is None or isinstance(value, (int, float, str, bytes, bytearray)):
        return value
    # A tensor's hash is its address, so the old stream was arbitrary. Its value gives one that repeats.
    torch = sys.modules.get("torch")
    if torch and torch.is_tensor(value):
        value = value.item() if value.numel() == 1 else tuple(value.flatten().tolist())
    unsigned = hash(value) % 2**sys.hash_info.width
    effects.note("random-seed")
    return unsigned


def _old_hash(value: Any) -> int:
    """As Python hashed a tuple up to 3.7."""
    if not isinstance(value, tuple):
        return hash(value)
    total, factor = 0x345678, 1000003
    for index, item in enumerate(value, 1):
        total = (total ^ _old_hash(item)) * factor
        factor += 82520 + 2 * (len(value) - index)
    return total + 97531


def _sequence(population: Any) -> Any:
    if not isinstance(population, collections.abc.Set) or isinstance(population, collections.abc.Sequence):
        return population
    effects.note("random-sample-set")
    return tuple(population)


def _whole(number: Any) -> int:
    if int(number) != number:
        raise ValueError(f"the bounds and step of a random integer must be whole numbers, not {number!r}")
    return int(number)
