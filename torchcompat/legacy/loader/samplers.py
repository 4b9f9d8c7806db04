"""The orders in which torch's samplers used to shuffle."""

import copy
from typing import Any, Iterator, List

import torch
from torch.utils import data


def global_order(sampler: Any) -> Iterator[int]:
    """A RandomSampler's order up to torch 1.6: drawn at once, from the global generator."""
    size = len(sampler.data_source)
    if sampler.replacement:
        order: List[int] = torch.randint(size, (sampler.num_samples,), dtype=torch.int64, device="cpu").tolist()
    else:
        order = torch.randperm(size, device="cpu").tolist()
    return iter(order)


def weighted_order(sampler: Any) -> Iterator[int]:
    """A WeightedRandomSampler's order without replacement up to torch 1.5: one uniform number for each index."""
    weights, order = sampler.weights.clone(), []
    for uniform in torch.rand(sampler.num_samples, dtype=torch.float64, device="cpu").tolist():
        bounds = weights.cumsum(0)
        order.append(int((bounds < uniform * bounds[-1]).sum()))
        weights[order[-1]] = 0
    return iter(order)


def is_cut(sampler: Any) -> bool:
    """Whether a RandomSampler has `num_samples` without replacement, which torch refused before 1.11."""
    return getattr(sampler, "_num_samples", None) is not None and not sampler.replacement


def has_generator(sampler: Any) -> bool:
    return getattr(sampler, "generator", None) is not None


class RandomSampler(data.RandomSampler):
    def __iter__(self) -> Iterator[int]:
        return global_order(self)


def in_old_order(sampler: Any) -> Any:
    """`sampler` with torch's RandomSampler exchanged for ours, if that is what it is or batches."""
    if type(sampler) is data.RandomSampler and not is_cut(sampler) and not has_generator(sampler):
        sampler = copy.copy(sampler)
        sampler.__class__ = RandomSampler
    elif type(sampler) is data.BatchSampler and type(sampler.sampler) is data.RandomSampler:
        sampler = data.BatchSampler(in_old_order(sampler.sampler), sampler.batch_size, sampler.drop_last)
    return sampler
