# written for torch 1.7
import torch
from torch.utils.data import DataLoader, RandomSampler

numbers = list(range(9))
for options in (
    {"shuffle": True},
    {"shuffle": True, "num_workers": 2},
    {"shuffle": True, "num_workers": 2, "persistent_workers": True},
    {"sampler": RandomSampler(numbers, replacement=True, num_samples=40)},
):
    torch.manual_seed(1)
    loader = DataLoader(numbers, batch_size=5, **options)
    for _ in range(2):
        print([batch.tolist() for batch in loader], round(torch.rand(1).item(), 4))
