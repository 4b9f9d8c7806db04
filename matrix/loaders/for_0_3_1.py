"""A loader written for torch 0.3.1: one SimpleQueue of indices, and a manager thread for pinning and time-outs."""

import queue
import random
import sys
import threading

import torch
import torch.multiprocessing as mp
from torch._C import _set_worker_signal_handlers, _update_worker_pids
from torch.utils.data.dataloader import (
    DataLoader,
    DataLoaderIter,
    ExceptionWrapper,
    _set_SIGCHLD_handler,
    _worker_manager_loop,
)


def load(dataset, collate_fn, scales, indices):
    which = 0
    if len(scales) > 1 and dataset.train:
        which = random.randrange(len(scales))
        dataset.set_scale(which)
    return [*collate_fn([dataset[i] for i in indices]), which]


def work(dataset, requests, answers, collate_fn, scales, seed):
    _set_worker_signal_handlers()
    torch.set_num_threads(1)
    random.seed(seed)
    torch.manual_seed(seed)
    for number, indices in iter(requests.get, None):
        try:
            answer = load(dataset, collate_fn, scales, indices)
        except Exception:
            answer = ExceptionWrapper(sys.exc_info())
        answers.put((number, answer))


class ScaleIter(DataLoaderIter):
    def __init__(self, loader):
        self.dataset, self.collate_fn = loader.dataset, loader.collate_fn
        self.batch_sampler, self.sample_iter = loader.batch_sampler, iter(loader.batch_sampler)
        self.num_workers, self.timeout = loader.num_workers, loader.timeout
        self.pin_memory = loader.pin_memory and torch.cuda.is_available()
        self.done_event = threading.Event()
        if not self.num_workers:
            return

        self.send_idx = self.rcvd_idx = self.batches_outstanding = 0
        self.reorder_dict, self.shutdown, self.worker_pids_set = {}, False, False
        self.index_queue = mp.SimpleQueue()
        self.data_queue = self.worker_result_queue = mp.SimpleQueue()
        seed = torch.LongTensor(1).random_()[0]  # a tensor, from torch 0.4 on
        self.workers = []
        for i in range(self.num_workers):
            job = (self.dataset, self.index_queue, self.worker_result_queue, self.collate_fn, loader.scale, seed + i)
            self.workers.append(mp.Process(target=work, args=job, daemon=True))

        if self.pin_memory or self.timeout:
            self.data_queue = queue.Queue()
            device = torch.cuda.current_device() if self.pin_memory else None
            job = (self.worker_result_queue, self.data_queue, self.done_event, self.pin_memory, device)
            self.worker_manager_thread = threading.Thread(target=_worker_manager_loop, args=job, daemon=True)
            self.worker_manager_thread.start()

        for worker in self.workers:
            worker.start()
        _update_worker_pids(id(self), tuple(worker.pid for worker in self.workers))
        _set_SIGCHLD_handler()
        self.worker_pids_set = True

        for _ in self.workers * 2:
            self._put_indices()


class ScaleLoader(DataLoader):
    def __init__(self, args, dataset, **options):
        super(ScaleLoader, self).__init__(dataset, num_workers=args.n_threads, **options)
        self.scale = args.scale

    def __iter__(self):
        return ScaleIter(self)
