# written for torch 1.0
import copy
import pickle
import random
import threading

import torch
from torch.utils import data


class Noisy(data.Dataset):
    def __len__(self):
        return 7

    def __getitem__(self, index):
        return index, torch.rand(1), random.random()


class Subclass(data.RandomSampler):
    pass


class EagerBatches(data.Sampler):
    def __init__(self):
        pass

    def __iter__(self):
        return iter(torch.randperm(6).view(3, 2).tolist())

    def __len__(self):
        return 3


def show(label, loader):
    torch.manual_seed(1)
    random.seed(1)
    for _ in range(2):
        batches = [[[round(x, 4) for x in field.view(-1).tolist()] for field in batch] for batch in loader]
        print(label, batches, round(torch.rand(1).item(), 4))


noisy = Noisy()
for workers in (0, 2):
    show("shuffle", data.DataLoader(noisy, 3, True, num_workers=workers))
    show("eager", data.DataLoader(noisy, batch_sampler=EagerBatches(), num_workers=workers))
samplers = [
    Subclass(noisy),
    data.RandomSampler(noisy, replacement=True, num_samples=5),
    data.SubsetRandomSampler([6, 4, 2, 0]),
    data.WeightedRandomSampler([1, 2, 3, 4], 5),
    copy.deepcopy(data.RandomSampler(noisy)),
]
for sampler in samplers:
    show(type(sampler).__name__, data.DataLoader(noisy, 4, sampler=sampler))
    torch.manual_seed(2)
    first, second = iter(sampler), iter(sampler)
    print([int(index) for index in second], [int(index) for index in first])

# Nothing of the project is on the stack of a prefetching thread.
loader = data.DataLoader(list(range(9)), 9, shuffle=True)
fetched = []
thread = threading.Thread(target=fetched.extend, args=(loader,))
thread.start()
thread.join()
print(fetched[0].tolist(), type(loader.sampler) is data.RandomSampler, b"torchcompat" in pickle.dumps(loader))
