"""The base class of hand-written loaders, for all of torch 0.3.0 to 1.1.

Their `__init__` replaces ours entirely and starts the workers, so everything else goes by the attributes it left.
"""

import functools
import os
import queue
import threading
import time
import weakref
from multiprocessing import util
from typing import Any, Dict, List, NoReturn, Optional, Sequence, Tuple

import torch

from torchcompat.legacy.loader import failures, worker
from torchcompat.legacy.loader.pin_memory import _pin_memory_loop, _worker_manager_loop, pin_memory_batch
from torchcompat.legacy.loader.queues import Feeder, Pickled, ResultQueue, is_process_queue
from torchcompat.legacy.loader.signal_handling import _remove_worker_pids
from torchcompat.legacy.torch._placement import is_written_before

_CHECK_SECONDS = 0.1  # between looks at the workers, while no batch comes
_FINISH_SECONDS = 5.0  # for healthy workers to finish the batch in hand
_EXIT_SECONDS = 0.5  # for what has been told to end at once

_HELPER_THREADS = ("pin_thread", "worker_manager_thread", "pin_memory_thread", "_reader_thread")


class _DataLoaderIter:
    """One pass over a loader's batches, in order."""

    # What some generation never sets, or an `__init__` that failed did not reach.
    timeout = 0.0
    pin_memory = shutdown = worker_pids_set = False
    worker_queue_idx = 0
    workers: Sequence[Any] = ()
    index_queues: Sequence[Any] = ()
    index_queue: Any = None
    done_event: Any = None

    _owner: Optional[int] = None
    _results: Optional[ResultQueue] = None
    _arrivals: Any = None
    _senders: Sequence[Feeder] = ()
    _at_exit: Any = None
    _failure = ""

    def __init__(self, loader: Any) -> None:
        self.dataset = loader.dataset
        self.collate_fn = loader.collate_fn
        self.batch_sampler = loader.batch_sampler
        self.num_workers = loader.num_workers
        self.pin_memory = loader.pin_memory and torch.cuda.is_available()
        self.timeout = loader.timeout
        self.worker_init_fn = loader.worker_init_fn
        self.sample_iter = iter(self.batch_sampler)
        if not self.num_workers and is_written_before("0.4.1"):
            return
        # Drawn even if there is no worker to seed: the shuffle comes next on the same generator.
        base_seed = torch.empty(1, dtype=torch.int64, device="cpu").random_().item()
        if self.num_workers > 0:
            try:
                self._start_workers(base_seed)
            except BaseException:
                self._stop(patient=False)
                raise

    def _start_workers(self, base_seed: int) -> None:
        self.batches_outstanding = self.send_idx = self.rcvd_idx = 0
        self.reorder_dict: Dict[int, Any] = {}
        self.done_event = torch.multiprocessing.Event()
        self.data_queue = self.worker_result_queue = torch.multiprocessing.Queue()
        self.index_queues = [torch.multiprocessing.Queue() for _ in range(self.num_workers)]
        self.workers = []
        for number, index_queue in enumerate(self.index_queues):
            queues = index_queue, self.worker_result_queue, self.done_event
            arguments = (self._fetcher(), *queues, base_seed + number, self.worker_init_fn, number)
            process = torch.multiprocessing.Process(target=worker.serve, args=arguments, daemon=True)
            process.start()
            self.workers.append(process)
        if self.pin_memory:
            self.data_queue = queue.Queue()
            pinning = self.worker_result_queue, self.data_queue, torch.cuda.current_device(), self.done_event
            self.pin_memory_thread = threading.Thread(target=_pin_memory_loop, args=pinning, daemon=True)
            self.pin_memory_thread.start()
        for _ in range(2 * self.num_workers):
            self._put_indices()

    def _fetcher(self) -> worker.Fetch:
        return functools.partial(worker.fetch_batch, self.dataset, self.collate_fn)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("worker_result_queue", "data_queue") and is_process_queue(value):
            if self._results is None:
                self._results = ResultQueue(value)
            if self._results.inner is value:
                value = self._results
        elif name in ("workers", "done_event") and self._owner is None:
            self._owner = os.getpid()
            # Runs before multiprocessing waits for the workers that are no daemons, and in child processes too.
            self._at_exit = util.Finalize(None, _shut_down, args=(weakref.ref(self),), exitpriority=20)
        super().__setattr__(name, value)

    def __len__(self) -> int:
        return len(self.batch_sampler)

    def __iter__(self) -> "_DataLoaderIter":
        return self

    def __next__(self) -> Any:
        if self.num_workers == 0:
            return self._load_here(next(self.sample_iter))
        if self._failure:
            raise RuntimeError(f"this DataLoader iterator was stopped by an earlier error: {self._failure}")
        if self.batches_outstanding == 0 and not self.reorder_dict:
            self._shutdown_workers()
            raise StopIteration
        if self.shutdown:
            raise RuntimeError("this DataLoader iterator was shut down before its last batch")
        try:
            while self.rcvd_idx not in self.reorder_dict:
                index, batch = self._get_batch()
                self.batches_outstanding -= 1
                self.reorder_dict[index] = batch
        except BaseException as error:
            self._failure = str(error) or type(error).__name__
            self._stop(patient=False)
            raise
        return self._process_next_batch(self.reorder_dict.pop(self.rcvd_idx))

    def next(self) -> Any:
        return self.__next__()

    def _load_here(self, indices: Any) -> Any:
        try:
            batch = self._fetcher()(indices)
        except StopIteration as error:
            raise RuntimeError("the dataset raised StopIteration, which would pass for the end of the epoch") from error
        return pin_memory_batch(batch) if self.pin_memory else batch

    def _put_indices(self) -> None:
        indices = next(self.sample_iter, None)
        if indices is None:
            return
        queues = self._index_queues()
        queues[self.worker_queue_idx].put(Pickled((self.send_idx, indices)))
        self.worker_queue_idx = (self.worker_queue_idx + 1) % len(queues)
        self.batches_outstanding += 1
        self.send_idx += 1

    def _index_queues(self) -> Sequence[Feeder]:
        """The queue that each worker reads, in a form whose `put` never blocks."""
        if not self._senders and self.index_queues:
            self._senders = [Feeder(index_queue) for index_queue in self.index_queues]
        elif not self._senders and self.index_queue is not None:
            self._senders = [Feeder(self.index_queue)] * len(self.workers)
        return self._senders

    def _process_next_batch(self, batch: Any) -> Any:
        self.rcvd_idx += 1
        self._put_indices()
        if failures.is_wrapper(batch):
            raise failures.rebuild(batch)
        return batch

    def _get_batch(self) -> Tuple[int, Any]:
        """The next `(idx, batch)` from any worker."""
        arrivals, started = self._arrival_queue(), time.monotonic()
        while True:
            try:
                index, batch = arrivals.get(timeout=_CHECK_SECONDS)
            except queue.Empty:
                self._check_health()
                if 0 < self.timeout <= time.monotonic() - started:
                    raise RuntimeError(f"DataLoader timed out after {self.timeout} seconds") from None
            else:
                if index is not None:
                    return index, batch
                time.sleep(_CHECK_SECONDS)  # the usual cause is a worker that is dying
                self._check_health()
                raise RuntimeError(failures.describe_lost_batch(batch))

    def _arrival_queue(self) -> Any:
        """A queue that is safe to wait on. Reading a pipe is not: its writer may die in the middle of a batch."""
        if not isinstance(self.data_queue, ResultQueue):
            return self.data_queue
        if self._arrivals is None:
            self._arrivals = queue.SimpleQueue()
            reading = self.data_queue, self._arrivals, self.done_event, False, None
            self._reader_thread = threading.Thread(target=_worker_manager_loop, args=reading, daemon=True)
            self._reader_thread.start()
        return self._arrivals

    def _helper_threads(self) -> List[threading.Thread]:
        threads = [getattr(self, name, None) for name in _HELPER_THREADS] + [sender.thread for sender in self._senders]
        return [thread for thread in threads if thread is not None and thread.ident is not None]

    def _check_health(self) -> None:
        for process in self.workers:
            if process.exitcode is not None:
                raise RuntimeError(failures.describe_exit(process)) from None
        if not all(thread.is_alive() for thread in self._helper_threads()):
            raise RuntimeError("DataLoader's helper thread exited unexpectedly") from None

    def _shutdown_workers(self) -> None:
        self._stop(patient=True)

    def _stop(self, patient: bool) -> None:
        if self.shutdown or self._owner != os.getpid():  # a forked process has a copy of every iterator
            return
        self.shutdown = True
        self._at_exit.cancel()
        if self.worker_pids_set:  # first, or torch's SIGCHLD handler would report the exits as failures
            self.worker_pids_set = False
            _remove_worker_pids(id(self))
        started = [process for process in self.workers if process.pid is not None]
        try:
            # A worker that was killed may have held the lock of the event or of a queue.
            if patient and all(process.is_alive() for process in started):
                self._ask_to_finish()
                _join(started, _FINISH_SECONDS)
        finally:
            _end(started)
            self._close_queues()

    def _ask_to_finish(self) -> None:
        if self.done_event is not None:
            self.done_event.set()
        for index_queue in self._index_queues():
            index_queue.put(None)
        if hasattr(self, "data_queue"):
            self._arrival_queue()  # a worker can't finish while nobody takes its batch

    def _close_queues(self) -> None:
        threads = self._helper_threads()
        if self._results is not None:
            self._results.hang_up()
        for index_queue in set(self._senders):
            index_queue.close()
        _join([thread for thread in threads if thread is not threading.current_thread()], _EXIT_SECONDS)
        self._arrivals = None

    def __getstate__(self) -> NoReturn:
        raise NotImplementedError("_DataLoaderIter cannot be pickled")

    def __del__(self) -> None:
        if self._owner is not None and not self.shutdown:
            self._shutdown_workers()


def _shut_down(reference: "weakref.ref[_DataLoaderIter]") -> None:
    iterator = reference()
    if iterator is not None:
        iterator._shutdown_workers()


def _join(tasks: Sequence[Any], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for task in tasks:
        task.join(max(deadline - time.monotonic(), 0))


def _end(processes: Sequence[Any]) -> None:
    for method in ("terminate", "kill"):
        processes = [process for process in processes if process.is_alive()]
        for process in processes:
            getattr(process, method)()
        _join(processes, _EXIT_SECONDS)
