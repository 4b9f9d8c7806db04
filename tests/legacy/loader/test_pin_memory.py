import collections
import queue
import threading

import pytest
import torch

from matrix.loaders import LOADERS, make_loader
from torchcompat.dataloader import ExceptionWrapper, _pin_memory_loop, _worker_manager_loop, pin_memory_batch
from torchcompat.versions import at_least


class Pinnable:
    def __init__(self, name):
        self.name = name

    def pin_memory(self):
        if not self.name:
            raise MemoryError("no page left to lock")
        return f"pinned {self.name}"


def test_containers_are_pinned_throughout():
    Pair = collections.namedtuple("Pair", "low high")
    pinned = pin_memory_batch({"pair": Pair(Pinnable("a"), (Pinnable("b"), 2)), "name": "oak"})
    assert pinned == {"pair": ("pinned a", ["pinned b", 2]), "name": "oak"}
    assert type(pinned["pair"]) is Pair


@pytest.mark.parametrize(
    "loop",
    [
        _pin_memory_loop,
        lambda incoming, outgoing, done: _pin_memory_loop(incoming, outgoing, None, done),
        lambda incoming, outgoing, done: _worker_manager_loop(incoming, outgoing, done, True, None),
    ],
    ids=["0.3.0", "1.0", "0.4"],
)
def test_each_form_of_the_helper_thread(loop):
    incoming, outgoing = queue.Queue(), queue.Queue()
    for message in ((0, Pinnable("a")), (1, Pinnable("")), None):
        incoming.put(message)
    loop(incoming, outgoing, threading.Event())
    first, (index, failure) = outgoing.queue
    assert (first, index, type(failure), failure.exc_type) == ((0, "pinned a"), 1, ExceptionWrapper, MemoryError)


def test_pinning_thread_of_an_old_loader(old_loaders):
    """The 0.3.0 loader starts its thread without asking whether there is a GPU."""
    threads = threading.active_count()
    loader = make_loader("0.3.0", [Pinnable("a"), Pinnable("b")], pin_memory=True, collate_fn=list)
    assert list(loader) == [["pinned a", 0], ["pinned b", 0]]
    assert threading.active_count() == threads


@pytest.mark.parametrize("name", LOADERS[1:])
def test_tensors_are_pinned_exactly_if_there_is_a_gpu(name, old_loaders):
    (batch,) = make_loader(name, [(torch.ones(2),)], pin_memory=True)
    assert batch[0].tolist() == [[1, 1]]
    assert batch[0].is_pinned() == torch.cuda.is_available()


def test_pinning_thread_limits_itself_and_not_the_main_thread():
    class Counting:
        def pin_memory(self):
            return torch.get_num_threads()

    incoming, outgoing = queue.Queue(), queue.Queue()
    for message in ((0, Counting()), None):
        incoming.put(message)
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        thread = threading.Thread(target=_pin_memory_loop, args=(incoming, outgoing, threading.Event()))
        thread.start()
        thread.join()
        assert torch.get_num_threads() == 2
        assert outgoing.get() == (0, 1) or not at_least("torch", "1.3")
    finally:
        torch.set_num_threads(before)
