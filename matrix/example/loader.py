"""A loader whose workers pick one scale for each batch. It leans on torch's internals, as such loaders did."""

import random
import sys

import torch
import torch.multiprocessing as multiprocessing
from torch._C import _set_worker_signal_handlers, _update_worker_pids
from torch.utils.data.dataloader import DataLoader, ExceptionWrapper, _DataLoaderIter, _set_SIGCHLD_handler


def _serve(loader, requests, results, seed):
    _set_worker_signal_handlers()
    results.cancel_join_thread()
    random.seed(seed)
    dataset = loader.dataset
    for number, indices in iter(requests.get, None):
        try:
            idx_scale = int(random.random() * len(dataset.scales))
            dataset.set_scale(idx_scale)
            small, large = loader.collate_fn([dataset[index] for index in indices])
            results.put((number, (small, large, idx_scale)))
        except Exception:
            results.put((number, ExceptionWrapper(sys.exc_info())))


class _ScaleLoaderIter(_DataLoaderIter):
    def __init__(self, loader):
        self.num_workers = loader.num_workers
        self.timeout = loader.timeout
        self.pin_memory = self.shutdown = False
        self.send_idx = self.rcvd_idx = self.worker_queue_idx = self.batches_outstanding = 0
        self.reorder_dict = {}
        self.sample_iter = iter(loader.batch_sampler)
        self.done_event = multiprocessing.Event()
        self.data_queue = self.worker_result_queue = multiprocessing.Queue()
        self.index_queues = [multiprocessing.Queue() for _ in range(self.num_workers)]

        seed = int(torch.rand(1).item() * 1000000)
        self.workers = [
            multiprocessing.Process(target=_serve, args=(loader, requests, self.data_queue, seed + i), daemon=True)
            for i, requests in enumerate(self.index_queues)
        ]
        for worker in self.workers:
            worker.start()
        _update_worker_pids(id(self), tuple(worker.pid for worker in self.workers))
        _set_SIGCHLD_handler()
        self.worker_pids_set = True

        for _ in range(2 * self.num_workers):
            self._put_indices()


class ScaleLoader(DataLoader):
    def __iter__(self):
        return _ScaleLoaderIter(self)
