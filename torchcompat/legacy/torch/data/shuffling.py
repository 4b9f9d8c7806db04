"""Wrappers that give torch's own loader and samplers their old draws from the random generators."""

import inspect
import itertools
import multiprocessing
import sys
from typing import Any, Iterator

import torch
from torch.utils import data

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.loader.samplers import global_order, has_generator, is_cut, weighted_order
from torchcompat.legacy.torch.data._instance_patching import adopting, swapped
from torchcompat.legacy.torch.random import by_uniform_keys


def shuffle_globally(original: Function, sampler: Any) -> Any:
    if is_cut(sampler) or has_generator(sampler):
        return original(sampler)
    effects.note("shuffle-order")
    return global_order(sampler)


def shuffle_after_a_draw(original: Function, sampler: Any) -> Iterator[int]:
    """torch 1.7 drew the seed for a generator of its own, and then shuffled with the global one."""
    if is_cut(sampler) or has_generator(sampler) or sampler.replacement:
        yield from original(sampler)
        return
    effects.note("shuffle-order-seeded")
    torch.empty((), dtype=torch.int64, device="cpu").random_()
    yield from global_order(sampler)


def shuffle_once(original: Function, sampler: Any) -> Iterator[int]:
    """Later releases end each epoch with a second permutation, of which they use nothing."""
    if is_cut(sampler) or not has_generator(sampler) or sampler.replacement:
        yield from original(sampler)
        return
    yield from torch.randperm(len(sampler.data_source), generator=sampler.generator).tolist()
    effects.note("shuffle-order-generator")


def draw_by_weight(original: Function, sampler: Any) -> Any:
    one_by_one = not sampler.replacement or sampler.num_samples == 1
    if has_generator(sampler) or not one_by_one or int((sampler.weights > 0).sum()) < sampler.num_samples:
        return original(sampler)
    effects.note("shuffle-order-weighted")
    return weighted_order(sampler)


def draw_by_keys(original: Function, sampler: Any) -> Any:
    if sampler.replacement:
        return original(sampler)
    return iter(
        by_uniform_keys(torch.multinomial, sampler.weights, sampler.num_samples, generator=sampler.generator).tolist()
    )


def _draw_at_once(original: Function, sampler: Any) -> Iterator[int]:
    """These samplers drew in `iter`, and now draw in the first `next`."""
    order = original(sampler)
    return itertools.chain(list(itertools.islice(order, 1)), order)


class _StartedOnce:
    """A sampler that is started once, however often it is asked."""

    def __init__(self, sampler: Any) -> None:
        self._sampler = sampler
        self._order: Any = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._sampler, name)

    def __len__(self) -> int:
        return len(self._sampler)

    def __iter__(self) -> Any:
        if self._order is None:
            self._order = iter(self._sampler)
        elif not inspect.isgenerator(self._order):  # a generator would have drawn nothing yet
            effects.note("shuffle-order")
        return self._order


def _start_sampler_once(original: Function, loader: Any) -> Any:
    """With workers, torch now starts the sampler twice and drops the first order."""
    if loader.num_workers == 0 or loader.persistent_workers:
        return original(loader)
    name = "sampler" if loader.batch_sampler is None else "batch_sampler"
    with swapped(loader, name, _StartedOnce(getattr(loader, name))):
        return original(loader)


def _start_without_a_seed(original: Function, loader: Any) -> Any:
    if loader.num_workers or loader.batch_sampler is None or has_generator(loader):
        return original(loader)
    effects.note("loader-seed")
    batches = _StartedOnce(loader.batch_sampler)
    iter(batches)  # what a sampler draws as it starts must stay drawn
    with torch.random.fork_rng(devices=[]), swapped(loader, "batch_sampler", batches):
        return original(loader)


def _forks(loader: Any) -> bool:
    """Other workers never had the main process's state."""
    return bool((loader.multiprocessing_context or multiprocessing).get_start_method() == "fork")


def _leave_numpy_unseeded(original: Function, loader: Any) -> Any:
    if loader.num_workers == 0 or "numpy.random" not in sys.modules or not _forks(loader):
        return original(loader)
    effects.note("worker-numpy-seed")
    with swapped(data._utils.worker, "HAS_NUMPY", False):  # which the workers inherit as they fork
        return original(loader)


new_global_sampler = adopting(data.RandomSampler, shuffle_globally)
new_seeded_sampler = adopting(data.RandomSampler, shuffle_after_a_draw)
new_generator_sampler = adopting(data.RandomSampler, shuffle_once)
new_weighted_sampler = adopting(data.WeightedRandomSampler, draw_by_weight)
new_keyed_sampler = adopting(data.WeightedRandomSampler, draw_by_keys)
new_eager_weighted_sampler = adopting(data.WeightedRandomSampler, _draw_at_once)
new_eager_subset_sampler = adopting(data.SubsetRandomSampler, _draw_at_once)
new_loader_starting_once = adopting(data.DataLoader, _start_sampler_once)
new_loader_without_a_seed = adopting(data.DataLoader, _start_without_a_seed)
new_loader_leaving_numpy = adopting(data.DataLoader, _leave_numpy_unseeded)
