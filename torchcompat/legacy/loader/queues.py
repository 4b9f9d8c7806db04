"""The queues between an iterator and its workers, made to report what they would lose or hang on."""

import contextlib
import multiprocessing
import os
import pickle
import queue
import threading
from multiprocessing import connection, util
from multiprocessing.reduction import ForkingPickler
from typing import Any, Dict, Optional, Tuple

from torchcompat.legacy.loader import worker
from torchcompat.legacy.loader.batch_buffer import LARGEST_TENSOR, Spool, open_spool
from torchcompat.legacy.loader.failures import ExceptionWrapper, is_wrapper

_END = object()


class Pickled:
    """Pickles now and arrives as the plain value. A Queue pickles later, in a thread that drops what fails."""

    def __init__(self, value: Any, spool: Optional[Spool] = None) -> None:
        self._call = spool.pack(value) if spool else (pickle.loads, (bytes(ForkingPickler.dumps(value)),))

    def __reduce__(self) -> Tuple[Any, ...]:
        return self._call


def is_process_queue(value: object) -> bool:
    return hasattr(value, "_reader") and hasattr(value, "_writer") and not isinstance(value, ResultQueue)


class ResultQueue:
    """Stands in for the Queue or SimpleQueue on which workers answer.

    An old iterator starts its workers itself, so this is also the one thing of ours that reaches them all.
    """

    def __init__(self, inner: Any) -> None:
        self.inner = inner
        self._owner = self._prepared = os.getpid()
        self._lifeline, self._lifeline_end = multiprocessing.Pipe(duplex=False)
        self._spool = open_spool()
        util.register_after_fork(self, ResultQueue._after_fork)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    def __getstate__(self) -> Dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lifeline_end"}

    def __setstate__(self, state: Dict[str, Any]) -> None:
        vars(self).update(state)
        self._prepare_worker()

    def _after_fork(self) -> None:
        self._lifeline_end.close()
        process: Any = multiprocessing.current_process()
        if any(argument is self for argument in (*process._args, *process._kwargs.values())):
            self._prepare_worker()

    def _prepare_worker(self) -> None:
        if self._prepared != os.getpid():
            self._prepared = os.getpid()
            worker.prepare(self._lifeline, LARGEST_TENSOR if self._spool else 0)

    def put(self, message: Any, *args: Any, **kwargs: Any) -> None:
        self._prepare_worker()  # in case it reached the worker other than as an argument
        if message is not None:
            self.inner.put(_pickle_result(message, self._spool), *args, **kwargs)
        elif os.getpid() == self._owner:  # a 0.3.0 worker's farewell would stop the reader too early for the others
            self.inner.put(None)

    def get(self, block: bool = True, timeout: Optional[float] = None) -> Any:
        """The next message; `(None, ExceptionWrapper)` if it can't be read, and None after `hang_up`."""
        try:
            ready = connection.wait([self._lifeline, self.inner._reader], timeout if block else 0)
            if ready:
                return None if self._lifeline in ready else self.inner.get()
        except Exception:
            return None if self._lifeline_end.closed else (None, ExceptionWrapper())
        raise queue.Empty

    def hang_up(self) -> None:
        """End every worker that is left, and wake the reader even if it is half-way through a message."""
        self._lifeline_end.send_bytes(b"")
        self._lifeline_end.close()
        self.inner._writer.close()
        if self._spool:
            self._spool.discard()


def _pickle_result(message: Any, spool: Optional[Spool]) -> Pickled:
    try:
        return Pickled(message, spool)
    except Exception:
        index, batch = message
        failure = ExceptionWrapper()
    if is_wrapper(batch):
        failure.exc_msg = batch.exc_msg
    else:
        failure.exc_msg += "The worker could not send its batch to the main process.\n"
    failure.exc_type = RuntimeError
    return Pickled((index, failure))


class Feeder:
    """Puts messages on an index queue from a thread, since neither kind of queue is safe in the main one.

    A SimpleQueue's `put` blocks if no worker is left to read. A Queue's keeps its lock for good if a signal's handler
    raises at the wrong moment, as for Ctrl-C or a dead worker.
    """

    def __init__(self, inner: Any) -> None:
        self._inner = inner
        self._backlog: queue.SimpleQueue[Any] = queue.SimpleQueue()
        if _is_buffered(inner):
            inner.cancel_join_thread()
        self.thread = threading.Thread(target=_feed, args=(self._backlog, inner), daemon=True)
        self.thread.start()

    def put(self, message: Any) -> None:
        self._backlog.put(message)

    def close(self) -> None:
        self._backlog.put(_END)
        if is_process_queue(self._inner) and not _is_buffered(self._inner):
            self._inner._reader.close()  # which frees the thread if the pipe is full

    def __del__(self) -> None:
        self._backlog.put(_END)  # an iterator with a shutdown of its own never calls `close`


def _is_buffered(index_queue: Any) -> bool:
    """Whether it is a Queue, which has a thread to write to its pipe."""
    return hasattr(index_queue, "cancel_join_thread")


def _feed(backlog: Any, index_queue: Any) -> None:
    # The workers are gone, which the iterator reports, or it has closed the queue itself (AssertionError in 3.7).
    with contextlib.suppress(OSError, ValueError, AssertionError):
        for message in iter(backlog.get, _END):
            index_queue.put(message)
    if _is_buffered(index_queue):
        index_queue.close()
        if index_queue._thread is not None:
            index_queue._thread.join()
