"""Small helpers that left torch."""

import contextlib
import itertools
import operator
from typing import Any, Callable, Iterable, Iterator, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function

SAVE_STATE_WARNING = "The optimizer's state must be saved and loaded along with the scheduler's."


def accumulate(iterable: Iterable[Any], fn: Callable[[Any, Any], Any] = operator.add) -> Iterator[Any]:
    return itertools.accumulate(iterable, fn)


def zero_gradients(x: Any) -> None:
    if isinstance(x, torch.Tensor):
        if x.grad is not None:
            x.grad = x.grad.detach().zero_()
    elif isinstance(x, Iterable):
        for element in x:
            zero_gradients(element)


def download_url_to_file(url: str, dst: str, hash_prefix: Optional[str] = None, progress: bool = True) -> None:
    download = getattr(torch.hub, "download_url_to_file", None) or torch.hub._download_url_to_file
    download(url, dst, hash_prefix, progress)


@contextlib.contextmanager
def set_training(model: Any, mode: Optional[bool]) -> Iterator[None]:
    before = model.training
    switch = mode is not None and mode != before
    if switch:
        model.train(mode)
    try:
        yield
    finally:
        if switch:
            model.train(before)


def assert_allclose(original: Function, actual: Any, expected: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(actual, torch.Tensor):
        model = expected if isinstance(expected, torch.Tensor) else actual.new_tensor(expected)
        fits = all(size in (1, whole) for size, whole in zip(reversed(model.shape), reversed(actual.shape)))
        if fits and model.dim() <= actual.dim() and model.shape != actual.shape:
            effects.note("allclose-shapes")
            expected = model.expand_as(actual)
    return original(actual, expected, *args, **kwargs)


def init_profile(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    if "use_cuda" in kwargs:
        effects.note("profiler-use-cuda")
        if kwargs.pop("use_cuda"):
            kwargs.setdefault("use_device", "cuda")
    original(self, *args, **kwargs)
