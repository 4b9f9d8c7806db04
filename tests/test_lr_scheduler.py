import pickle
from collections import Counter

import numpy as np
import pytest
import torch
from torch.optim import lr_scheduler as torch_schedulers

from tests.cases import cases_of, differences
from torchcompat import lr_scheduler
from torchcompat.legacy.torch.optim import plateau

RESTORED = ("scheduler-numbering", "plateau-numbering", "plateau-verbose-position", "plateau-is-better")
RECORDED = [case for break_id in RESTORED for case in cases_of(break_id)]


@pytest.fixture
def optimizer():
    return torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=1.0)


@pytest.mark.filterwarnings("error:.*(lr_scheduler|get_last_lr|epoch parameter)")
@pytest.mark.parametrize("case", RECORDED, ids=str)
def test_changing_the_import_gives_what_torch_1_0_printed(case, capsys):
    old = case.script.read_text("utf-8")
    new = old.replace("torch.optim.lr_scheduler", "torchcompat.lr_scheduler")
    assert new != old
    exec("import torchcompat\n" + new, {"__name__": "case"})
    assert not differences(capsys.readouterr().out, case.expected)


def test_torchs_own_schedulers_are_instances_of_the_base_and_ours_of_torchs(optimizer):
    theirs, ours = torch_schedulers.StepLR(optimizer, 2), lr_scheduler.ExponentialLR(optimizer, 0.5)
    assert isinstance(theirs, lr_scheduler._LRScheduler)
    assert isinstance(ours, torch_schedulers._LRScheduler)
    assert not isinstance(theirs, lr_scheduler.ExponentialLR)
    assert not isinstance(torch_schedulers.ReduceLROnPlateau(optimizer), lr_scheduler._LRScheduler)
    assert not isinstance(optimizer, lr_scheduler._LRScheduler)


def test_a_whole_scheduler_can_be_pickled(optimizer):
    scheduler = lr_scheduler.ExponentialLR(optimizer, 0.5)
    scheduler.step()
    copy = pickle.loads(pickle.dumps(scheduler))
    copy.step()
    assert (copy.last_epoch, copy.get_last_lr(), scheduler.get_last_lr()) == (1, [0.5], [1.0])


def test_milestones_saved_by_a_later_release_are_understood(optimizer):
    scheduler = lr_scheduler.MultiStepLR(optimizer, [9], gamma=0.5)
    scheduler.load_state_dict({"milestones": Counter([5, 2, 2]), "last_epoch": 3})
    assert scheduler.get_lr() == [0.25]


@pytest.mark.parametrize(
    ("build", "error", "words"),
    [
        (lambda optimizer: lr_scheduler.StepLR("sgd", 2), TypeError, "str is not an Optimizer"),
        (lambda optimizer: lr_scheduler.StepLR(optimizer, 2, last_epoch=3), KeyError, "initial_lr"),
        (lambda optimizer: lr_scheduler.MultiStepLR(optimizer, [3, 1]), ValueError, "increasing"),
        (lambda optimizer: lr_scheduler.LambdaLR(optimizer, [abs, abs]), ValueError, "2 functions for 1"),
    ],
)
def test_bad_arguments_are_refused(build, error, words, optimizer):
    with pytest.raises(error, match=words):
        build(optimizer)


@pytest.mark.parametrize("module", [torch_schedulers, lr_scheduler], ids=["torch's", "ours"])
def test_last_epoch_counts_from_minus_one(module, optimizer):
    stepped, on_plateau = module.StepLR(optimizer, 2), module.ReduceLROnPlateau(optimizer)
    optimizer.step()
    for expected in (-1, 0, 1):
        assert lr_scheduler.last_epoch(stepped) == lr_scheduler.last_epoch(on_plateau) == expected
        stepped.step()
        on_plateau.step(1.0)


def test_last_epoch_does_not_correct_what_run_has_corrected(optimizer):
    scheduler = object.__new__(torch_schedulers.ReduceLROnPlateau)
    plateau.count_from_minus_one(torch_schedulers.ReduceLROnPlateau.__init__, scheduler, optimizer)
    assert lr_scheduler.last_epoch(scheduler) == -1


@pytest.mark.parametrize("log", [[0.3, 0.2, 0.1], np.zeros((3, 2)), torch.zeros(3, 2)], ids=type)
def test_epoch_axis_has_a_point_for_each_row(log):
    assert lr_scheduler.epoch_axis(log) == [1, 2, 3]
    assert lr_scheduler.epoch_axis(log[:0]) == []
