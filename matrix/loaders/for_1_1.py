"""A loader written for torch 1.1: as for 1.0, with the helpers under `_utils` and a tensor for a seed."""

import queue
import random
import sys
import threading

import torch
import torch.multiprocessing as mp
from torch.utils.data import DataLoader, _utils
from torch.utils.data._utils import MP_STATUS_CHECK_INTERVAL, ExceptionWrapper, collate, signal_handling
from torch.utils.data._utils.worker import ManagerWatchdog
from torch.utils.data.dataloader import _DataLoaderIter


def load(dataset, collate_fn, scales, indices):
    which = 0
    if len(scales) > 1 and dataset.train:
        which = random.randrange(len(scales))
        dataset.set_scale(which)
    return [*collate_fn([dataset[i] for i in indices]), which]


def work(dataset, requests, answers, done, collate_fn, scales, seed):
    collate._use_shared_memory = True
    signal_handling._set_worker_signal_handlers()
    torch.set_num_threads(1)
    random.seed(seed)
    torch.manual_seed(seed)
    answers.cancel_join_thread()
    parent = ManagerWatchdog()
    while parent.is_alive():
        try:
            request = requests.get(timeout=MP_STATUS_CHECK_INTERVAL)
        except queue.Empty:
            continue
        if request is None:
            assert done.is_set()
            break
        if not done.is_set():
            try:
                answer = load(dataset, collate_fn, scales, request[1])
            except Exception:
                answer = ExceptionWrapper(sys.exc_info())
            answers.put((request[0], answer))


class ScaleIter(_DataLoaderIter):
    def __init__(self, loader):
        self.dataset, self.collate_fn = loader.dataset, loader.collate_fn
        self.batch_sampler, self.sample_iter = loader.batch_sampler, iter(loader.batch_sampler)
        self.num_workers, self.timeout = loader.num_workers, loader.timeout
        self.pin_memory = loader.pin_memory and torch.cuda.is_available()
        seed = torch.LongTensor(1).random_()[0]
        if not self.num_workers:
            return

        self.send_idx = self.rcvd_idx = self.batches_outstanding = self.worker_queue_idx = 0
        self.reorder_dict, self.shutdown, self.worker_pids_set = {}, False, False
        self.data_queue = self.worker_result_queue = mp.Queue()
        self.done_event = mp.Event()
        self.index_queues, self.workers = [], []
        for i in range(self.num_workers):
            requests = mp.Queue()
            requests.cancel_join_thread()
            job = (self.dataset, requests, self.data_queue, self.done_event, self.collate_fn, loader.scale, seed + i)
            worker = mp.Process(target=work, args=job, daemon=True)
            worker.start()
            self.index_queues.append(requests)
            self.workers.append(worker)

        if self.pin_memory:
            self.data_queue = queue.Queue()
            job = (self.worker_result_queue, self.data_queue, torch.cuda.current_device(), self.done_event)
            self.pin_memory_thread = threading.Thread(target=_utils.pin_memory._pin_memory_loop, args=job, daemon=True)
            self.pin_memory_thread.start()

        signal_handling._set_worker_pids(id(self), tuple(worker.pid for worker in self.workers))
        signal_handling._set_SIGCHLD_handler()
        self.worker_pids_set = True

        for _ in self.workers * 2:
            self._put_indices()


class ScaleLoader(DataLoader):
    def __init__(self, args, dataset, **options):
        super(ScaleLoader, self).__init__(dataset, num_workers=args.n_threads, **options)
        self.scale = args.scale

    def __iter__(self):
        return ScaleIter(self)
