import json
import pickle
import random
from types import SimpleNamespace

import pytest
import torch

from matrix.loaders import make_loader, seeded
from torchcompat.dataloader import DataLoader, MSDataLoader

RECORDED = json.loads(seeded.RECORDED.read_text())


@pytest.mark.parametrize("name", seeded.OPTIONS)
def test_a_seed_gives_the_batches_of_torch_1_0(name):
    assert seeded.two_epochs(DataLoader(seeded.Noisy(), **seeded.options(name))) == RECORDED[name]


@pytest.mark.parametrize("name", ["0.4", "1.0", "1.1", "MSDataLoader"])
def test_a_seed_gives_the_scales_of_torch_1_0(name, old_loaders):
    loader = make_loader(name, seeded.Noisy(), scales=seeded.SCALES, batch_size=2, shuffle=True)
    assert seeded.two_epochs(loader) == RECORDED["scales"]


def test_it_is_one_of_torchs_loaders():
    loader = pickle.loads(pickle.dumps(DataLoader(range(5), batch_size=2, shuffle=True)))
    assert isinstance(loader, torch.utils.data.DataLoader)
    assert isinstance(loader.sampler, torch.utils.data.RandomSampler)
    assert len(loader) == len(iter(loader)) == 3


def test_dataset_and_batch_sampler_can_be_replaced_as_in_1_0():
    loader = DataLoader([1, 2])
    loader.dataset, loader.batch_sampler = [7, 8], [[1, 0]]
    assert [batch.tolist() for batch in loader] == [[8, 7]]
    with pytest.raises(ValueError, match="batch_size"):
        loader.batch_size = 2


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"shuffle": True, "sampler": [0]}, "shuffle"),
        ({"shuffle": True, "batch_sampler": [[0]]}, "batch_sampler"),
        ({"batch_size": None}, "batch_size"),
        ({"batch_size": 0}, "batch_size"),
        ({"num_workers": -1}, "num_workers"),
        ({"timeout": -1}, "timeout"),
    ],
)
def test_bad_option_is_named(options, named):
    with pytest.raises(ValueError, match=named):
        DataLoader([1, 2], **options)


def test_scales_without_workers():
    random.seed(1)
    batches = list(MSDataLoader(SimpleNamespace(n_threads=0, scale=seeded.SCALES), seeded.Noisy()))
    assert [batch[-1] for batch in batches] == [batch[1].item() for batch in batches]
    assert {batch[-1] for batch in batches} == {0, 1, 2}


@pytest.mark.parametrize(("train", "scales"), [(False, [2, 3]), (True, [2])])
def test_scale_is_left_alone_when_there_is_no_choice(train, scales):
    dataset = seeded.Noisy()
    dataset.train = train
    batches = MSDataLoader(SimpleNamespace(n_threads=0, scale=scales), dataset)
    assert {(batch[1].item(), batch[-1]) for batch in batches} == {(-1, 0)}


def test_scale_needs_a_list_to_go_in():
    with pytest.raises(TypeError, match="not a dict"):
        list(MSDataLoader(SimpleNamespace(n_threads=0, scale=[2]), [{"image": 1}]))
