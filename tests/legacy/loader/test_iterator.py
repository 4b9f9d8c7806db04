import gc
import json
import multiprocessing
import pickle
import time

import pytest
import torch

from matrix.loaders import GENERATIONS, LOADERS, make_loader, resources
from tests.zygote import CHECKOUT
from torchcompat.dataloader import DataLoader

pytestmark = pytest.mark.usefixtures("old_loaders")


class Samples:
    def __init__(self, make, count=8):
        self.make, self.count = make, count

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        return (self.make(index),)


def numbers(batches):
    return [number for batch in batches for number in batch[0].tolist()]


def slow_at_first(index):
    time.sleep(0.05 if index == 0 else 0)
    return index


def never_ready(index):
    time.sleep(3600)


def as_one_field(samples):
    return [samples]


def reciprocal(number):
    return 1 / number


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("name", LOADERS)
def test_batches_come_in_order(name, workers):
    batches = iter(make_loader(name, Samples(slow_at_first), workers))
    assert numbers([batches.next(), *batches]) == list(range(8))
    assert list(batches) == []
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("name", LOADERS)
def test_empty_dataset(name):
    assert list(make_loader(name, [])) == []


@pytest.mark.parametrize("name", LOADERS)
def test_exception_keeps_its_type_and_costs_one_batch(name):
    batches = iter(make_loader(name, Samples({1: 1, 2: 2}.__getitem__, 3)))
    with pytest.raises(KeyError) as caught:
        next(batches)
    assert "in __getitem__\n" in str(caught.value)
    assert numbers(batches) == [1, 2]


@pytest.mark.parametrize("name", ["0.3.0", "0.4"])
def test_indices_and_batches_larger_than_a_pipe(name):
    loader = make_loader(name, range(200_000), batch_size=40_000, collate_fn=as_one_field)
    assert [number for batch in loader for number in batch[0]] == list(range(200_000))


@pytest.mark.parametrize("name", GENERATIONS[1:])
def test_time_out_that_is_not_reached(name):
    assert numbers(make_loader(name, Samples(int), timeout=60)) == list(range(8))


def test_a_failed_iterator_never_looks_finished():
    batches = iter(DataLoader(Samples(never_ready), num_workers=1, timeout=0.1))
    for message in ("timed out", "earlier error.*timed out"):
        with pytest.raises(RuntimeError, match=message):
            next(batches)
    assert not multiprocessing.active_children()


def test_failing_init_fn_is_reported():
    with pytest.raises(ZeroDivisionError, match="reciprocal"):
        list(DataLoader([1], num_workers=1, worker_init_fn=reciprocal))


def test_stop_iteration_does_not_end_the_epoch_without_workers():
    with pytest.raises(RuntimeError, match="StopIteration"):
        list(DataLoader(Samples(lambda index: next(iter(())))))


def test_indices_that_cannot_be_pickled():
    with pytest.raises(TypeError, match="generator"):
        list(DataLoader([1], batch_sampler=[(index for index in [0])], num_workers=1))
    assert not multiprocessing.active_children()


def test_iterator_cannot_be_pickled():
    with pytest.raises(NotImplementedError):
        pickle.dumps(iter(DataLoader([1])))


@pytest.mark.parametrize("name", LOADERS)
def test_epochs_leave_nothing_behind(name):
    loader = make_loader(name, Samples(lambda index: torch.ones(2)))
    resources.run_epochs(loader, 2)
    gc.collect()  # or what earlier tests dropped is counted before, and gone after
    before = resources.held()
    resources.run_epochs(loader, 2)
    assert resources.held() == before


START_METHOD = """
import sys
import torch

if __name__ == "__main__":
    checkout, method, *names = sys.argv[1:]
    sys.path.insert(0, checkout)
    from matrix.loaders import change_imports, make_loader

    change_imports(sys.path[1])
    torch.multiprocessing.set_start_method(method, force=True)
    torch.multiprocessing.set_forkserver_preload(["torch"])
    pairs = torch.utils.data.TensorDataset(torch.arange(4))
    print([[batch[0].item() for batch in make_loader(name, pairs, workers=1)] for name in names])
"""


# Each spawned worker imports torch anew, so only the fork server gets every loader.
@pytest.mark.parametrize(("method", "names"), [("spawn", ["0.4"]), ("forkserver", LOADERS)])
@pytest.mark.slow
def test_other_start_methods(method, names, zygote, tmp_path):
    (tmp_path / "main.py").write_text(START_METHOD)
    run = zygote.python(tmp_path / "main.py", CHECKOUT, method, *names, cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, ""), run.stderr
    assert json.loads(run.stdout) == [[0, 1, 2, 3]] * len(names)
