# written for torch 1.4
import torch
from torch.utils.data import DataLoader, RandomSampler

for workers in (0, 2):
    torch.manual_seed(1)
    loader = DataLoader(list(range(8)), batch_size=None, sampler=RandomSampler(range(8)), num_workers=workers)
    print(list(loader), list(loader), len(iter(loader)), round(torch.rand(1).item(), 4))
