"""`DataLoader` as in torch 1.0, and the multi-scale loader of the super-resolution repos."""

import functools
import random
from typing import Any, Callable, List, Optional

from torch.utils import data

from torchcompat.legacy.loader.collate import default_collate, is_sequence
from torchcompat.legacy.loader.iterator import _DataLoaderIter
from torchcompat.legacy.loader.samplers import RandomSampler, in_old_order
from torchcompat.legacy.loader.worker import Fetch


class DataLoader(data.DataLoader):
    """torch 1.0's loader: its arguments, and for a given seed its order, its batches and its workers' seeds."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int = 1,
        shuffle: bool = False,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: int = 0,
        collate_fn: Optional[Fetch] = default_collate,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Optional[Callable[[int], None]] = None,
    ) -> None:
        if batch_size is None or isinstance(dataset, getattr(data, "IterableDataset", ())):
            raise ValueError(
                "torch 1.0's DataLoader takes neither batch_size=None nor an IterableDataset; "
                "use torch.utils.data.DataLoader"
            )
        if shuffle and sampler is None and batch_sampler is None:
            shuffle, sampler = False, RandomSampler(dataset)
        super().__init__(
            dataset,
            batch_size=batch_size,
            shuffle=shuffle,
            sampler=in_old_order(sampler),
            batch_sampler=in_old_order(batch_sampler),
            num_workers=num_workers,
            collate_fn=collate_fn or default_collate,
            pin_memory=pin_memory,
            drop_last=drop_last,
            timeout=timeout,
            worker_init_fn=worker_init_fn,
        )

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("dataset", "batch_sampler"):  # later releases freeze these two as well
            object.__setattr__(self, name, value)
        else:
            super().__setattr__(name, value)

    def __iter__(self) -> _DataLoaderIter:
        return _DataLoaderIter(self)


class MSDataLoader(DataLoader):
    """Loads each training batch at one of `args.scale`, chosen at random, and appends that scale's index to it."""

    def __init__(
        self,
        args: Any,
        dataset: Any,
        batch_size: int = 1,
        shuffle: bool = False,
        sampler: Any = None,
        batch_sampler: Any = None,
        collate_fn: Optional[Fetch] = default_collate,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Optional[Callable[[int], None]] = None,
    ) -> None:
        options = collate_fn, pin_memory, drop_last, timeout, worker_init_fn
        super().__init__(dataset, batch_size, shuffle, sampler, batch_sampler, args.n_threads, *options)
        self.scale = args.scale

    def __iter__(self) -> _DataLoaderIter:
        return _MSDataLoaderIter(self)


class _MSDataLoaderIter(_DataLoaderIter):
    def __init__(self, loader: MSDataLoader) -> None:
        self.scale = loader.scale
        super().__init__(loader)

    def _fetcher(self) -> Fetch:
        return functools.partial(_fetch_at_random_scale, super()._fetcher(), self.dataset, len(self.scale))


def _fetch_at_random_scale(fetch: Fetch, dataset: Any, scales: int, indices: Any) -> List[Any]:
    choice = 0
    if scales > 1 and dataset.train:
        choice = random.randrange(scales)
        dataset.set_scale(choice)
    batch = fetch(indices)
    if not is_sequence(batch):
        raise TypeError(f"MSDataLoader appends the scale's index to a list of fields, not a {type(batch).__name__}")
    return [*batch, choice]
