"""`--seed`: a repeatable random stream for the main process, and one of its own for each process that it starts."""

import functools
import hashlib
import itertools
import os
import random
import sys
import threading
import weakref
from types import FrameType
from typing import Any, Callable, Dict, Optional, Tuple

from torchcompat import frames
from torchcompat._typing import WhenImported
from torchcompat.trace.hooks import is_loader

_FRAMES_TO_LOADER = 6


class _Stream:
    """This process's seed, and the seeds that follow from it."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._counts: Dict[str, itertools.count[int]] = {}

    def next(self, purpose: str) -> int:
        return _mix(self.seed, purpose, next(self._counts.setdefault(purpose, itertools.count())))


_stream = _Stream(0)
_starting = threading.local()
_shared_queues: "weakref.WeakKeyDictionary[Any, int]" = weakref.WeakKeyDictionary()


def install(seed: int, when_imported: WhenImported) -> None:
    rank = os.environ.get("RANK", "0")
    _restart(seed if rank == "0" else _mix(seed, "rank", rank))
    random.seed = _never_from_the_clock(random.seed)
    when_imported("numpy.random", _seed_numpy)
    when_imported("torch", lambda torch: torch.manual_seed(_stream.seed))
    for name in ("gym.utils.seeding", "gymnasium.utils.seeding"):
        when_imported(name, _seed_gym)
    when_imported("multiprocessing.process", _seed_loader_workers)
    when_imported("multiprocessing.spawn", _seed_spawned)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_before_fork, after_in_child=_after_fork)


def _mix(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4], "big")


def _restart(seed: int) -> None:
    """Seed the libraries that are imported. The others are seeded when they are."""
    global _stream
    _stream = _Stream(seed)
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed % 2**32)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


def _seed_numpy(module: Any) -> None:
    module.seed(_stream.seed % 2**32)
    module.seed = _never_from_the_clock(module.seed)
    # Where `default_rng()` gets its entropy. It has a count of its own, since old numpy has no such thing.
    if hasattr(getattr(module, "bit_generator", None), "randbits"):
        module.bit_generator.randbits = lambda bits: _stream.next("entropy")


def _seed_gym(module: Any) -> None:
    """Each environment has a generator of its own, which starts from the system's entropy unless it is given a seed."""
    original = module.np_random

    @functools.wraps(original)
    def np_random(seed: Optional[int] = None) -> Any:
        # Counted for each caller apart, since releases differ in how many of their spaces ask too.
        caller = sys._getframe(1).f_globals.get("__name__")
        return original(_stream.next(f"gym {caller}") if seed is None else seed)

    module.np_random = np_random


def _never_from_the_clock(original: Callable[..., None]) -> Callable[..., None]:
    """`worker_init_fn=lambda _: np.random.seed()` was the usual way to give workers streams of their own."""

    def seed(*args: Any, **kwargs: Any) -> None:
        if all(value is None for value in (*args, *kwargs.values())):
            args, kwargs = (_stream.next("reseed"),), {}
        original(*args, **kwargs)

    # So that it pickles by name, as a `worker_init_fn` must under spawn.
    seed.__module__, seed.__qualname__ = "random" if original is random.seed else "numpy.random", "seed"
    return seed


def _before_fork() -> None:
    _starting.fork_seed = _stream.next("fork")


def _after_fork() -> None:
    """A fork inherits the streams of numpy and torch, but Python has just seeded its own from the system."""
    global _stream
    _stream = _Stream(_starting.fork_seed)
    _starting.is_worker = False
    random.seed(_stream.seed)


class _SeedOnArrival:
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def __reduce__(self) -> Tuple[Any, ...]:
        return _restart, (self._seed,)


def _seed_spawned(spawn: Any) -> None:
    """The preparation data arrives before the child imports the main script, so the script's own seeding wins."""
    original = spawn.get_preparation_data

    def get_preparation_data(name: str) -> Dict[str, Any]:
        # A loader's worker must compute the script's globals as its parent did, to match a forked one.
        seed = _stream.seed if getattr(_starting, "is_worker", False) else _stream.next("spawn")
        return {**original(name), "torchcompat_seed": _SeedOnArrival(seed)}

    spawn.get_preparation_data = get_preparation_data


def _seed_loader_workers(module: Any) -> None:
    original = module.BaseProcess.start

    @functools.wraps(original)
    def start(process: Any) -> None:
        loader = _calling_loader(sys._getframe(1))
        _starting.is_worker = loader is not None and getattr(process, "_target", None) is not None
        if _starting.is_worker:
            seed = _stream.next("worker")
            queue = getattr(loader, "index_queue", None)
            is_shared = queue is not None and any(queue is argument for argument in process._args)
            process._target = _Worker(process._target, _shared_queues.setdefault(queue, seed) if is_shared else seed)
            process._target.seeds_each_batch = is_shared
        original(process)

    module.BaseProcess.start = start


def _calling_loader(start: FrameType) -> Any:
    for frame in itertools.islice(frames.outward(start), _FRAMES_TO_LOADER):
        if frame.f_code.co_varnames[:1] == ("self",) and is_loader(type(frame.f_locals.get("self"))):
            return frame.f_locals["self"]
    return None


class _Worker:
    """Runs a loader's worker loop, and seeds it after the seeding that the loop does itself, which varies by release.

    That moment is just before the project's `worker_init_fn`, or the first request in a loop that never calls it.
    """

    # Workers that share one queue race for its requests, so there each batch has a stream instead.
    seeds_each_batch = False

    def __init__(self, loop: Callable[..., Any], seed: int) -> None:
        self._loop = loop
        self._seed = seed
        self._is_seeded = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        _restart(self._seed)
        names = getattr(getattr(self._loop, "__code__", None), "co_varnames", ())
        arguments = list(args)
        for position, name in enumerate(names[: len(args)]):
            if name.endswith("init_fn"):
                arguments[position] = functools.partial(self._initialize, args[position])
        for value in (*args, *kwargs.values()):
            if type(value).__module__.endswith(("multiprocessing.queues", "multiprocessing.queue")):
                value.get = functools.partial(self._receive, value.get)
        return self._loop(*arguments, **kwargs)

    def _initialize(self, init_fn: Optional[Callable[..., Any]], *args: Any) -> None:
        self._seed_once()
        if init_fn is not None:
            init_fn(*args)

    def _receive(self, get: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        request = get(*args, **kwargs)
        self._seed_once()
        if self.seeds_each_batch and isinstance(request, tuple):
            _restart(_mix(self._seed, "batch", request[0]))
        return request

    def _seed_once(self) -> None:
        if not self._is_seeded:
            self._is_seeded = True
            _restart(self._seed)
