"""The batches that a seed gives. Run on real torch 1.0.1, this records them with no help from torchcompat:

tox exec -e torch1.0 -- python -m matrix.loaders.seeded
"""

import json
import random
from pathlib import Path
from types import SimpleNamespace

import torch
from torch.utils import data

RECORDED = Path(__file__).with_name("seeded.json")
SCALES = (2, 3, 4)


class Noisy(data.Dataset):
    """Each sample shows its index, the scale, and the state of both generators where it was loaded."""

    train = True
    scale = -1

    def __len__(self):
        return 11

    def set_scale(self, scale):
        self.scale = scale

    def __getitem__(self, index):
        return index, self.scale, int(torch.randperm(100)[0]), random.randrange(100)


def seed_python(worker):
    """Not `random.seed` itself, a bound method: a spawned worker would get a copy of the generator with it."""
    random.seed(worker)


def options(name):
    dataset = Noisy()
    return {
        "shuffle": {"batch_size": 3, "shuffle": True},
        "workers": {"batch_size": 3, "shuffle": True, "num_workers": 2},
        "drop-last": {"batch_size": 4, "shuffle": True, "drop_last": True, "num_workers": 3},
        "in-order": {"batch_size": 4, "num_workers": 1, "worker_init_fn": seed_python},
        "sampler": {"batch_size": 3, "sampler": data.RandomSampler(dataset)},
        "replacement": {"batch_size": 3, "sampler": data.RandomSampler(dataset, True, 7)},
        "subset": {"batch_size": 2, "sampler": data.SubsetRandomSampler([8, 6, 4, 2])},
        "batch-sampler": {"batch_sampler": data.BatchSampler(data.RandomSampler(dataset), 5, False)},
    }[name]


OPTIONS = ("shuffle", "workers", "drop-last", "in-order", "sampler", "replacement", "subset", "batch-sampler")


def two_epochs(loader):
    """The batches, and after each epoch the next draw from the global generator."""
    torch.manual_seed(7)
    random.seed(7)
    seen = []
    for _ in range(2):
        seen += [[torch.as_tensor(field).tolist() for field in batch] for batch in loader]
        seen.append(torch.randperm(5).tolist())
    return seen


def main():
    from matrix.loaders.for_1_0 import ScaleLoader  # which imports on torch 1.0 alone

    loaders = {name: data.DataLoader(Noisy(), **options(name)) for name in OPTIONS}
    loaders["scales"] = ScaleLoader(SimpleNamespace(n_threads=2, scale=SCALES), Noisy(), batch_size=2, shuffle=True)
    lines = (f"{json.dumps(name)}: {json.dumps(two_epochs(loader))}" for name, loader in loaders.items())
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
