"""A loader written for torch 0.3.0: two SimpleQueues, no seeds, and workers that are no daemons."""

import queue
import random
import sys
import threading

import torch
import torch.multiprocessing as mp
from torch.utils.data.dataloader import DataLoader, DataLoaderIter, ExceptionWrapper, _pin_memory_loop


def load(dataset, collate_fn, scales, indices):
    which = 0
    if len(scales) > 1 and dataset.train:
        which = random.randrange(len(scales))
        dataset.set_scale(which)
    return [*collate_fn([dataset[i] for i in indices]), which]


def work(dataset, requests, answers, collate_fn, scales):
    torch.set_num_threads(1)
    for number, indices in iter(requests.get, None):
        try:
            answer = load(dataset, collate_fn, scales, indices)
        except Exception:
            answer = ExceptionWrapper(sys.exc_info())
        answers.put((number, answer))
    answers.put(None)


class ScaleIter(DataLoaderIter):
    def __init__(self, loader):
        self.dataset, self.collate_fn = loader.dataset, loader.collate_fn
        self.batch_sampler, self.sample_iter = loader.batch_sampler, iter(loader.batch_sampler)
        self.num_workers, self.pin_memory = loader.num_workers, loader.pin_memory
        self.done_event = threading.Event()
        if not self.num_workers:
            return

        self.send_idx = self.rcvd_idx = self.batches_outstanding = 0
        self.reorder_dict, self.shutdown = {}, False
        self.index_queue, self.data_queue = mp.SimpleQueue(), mp.SimpleQueue()
        job = (self.dataset, self.index_queue, self.data_queue, self.collate_fn, loader.scale)
        self.workers = [mp.Process(target=work, args=job) for _ in range(self.num_workers)]
        for worker in self.workers:
            worker.start()

        if self.pin_memory:
            unpinned, self.data_queue = self.data_queue, queue.Queue()
            job = (unpinned, self.data_queue, self.done_event)
            self.pin_thread = threading.Thread(target=_pin_memory_loop, args=job, daemon=True)
            self.pin_thread.start()

        for _ in self.workers * 2:
            self._put_indices()


class ScaleLoader(DataLoader):
    def __init__(self, args, dataset, **options):
        super(ScaleLoader, self).__init__(dataset, num_workers=args.n_threads, **options)
        self.scale = args.scale

    def __iter__(self):
        return ScaleIter(self)
