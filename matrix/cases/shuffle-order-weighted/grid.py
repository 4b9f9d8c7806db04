# written for torch 1.0
import numpy as np
import torch
from torch.utils.data import DataLoader, WeightedRandomSampler

inputs = np.random.RandomState(0)
for size in (3, 10, 200):
    weights = [*inputs.rand(size).tolist(), 0.0]
    for count in (1, 3, min(size, 25)):
        for replacement in (False, True):
            torch.manual_seed(size + count)
            sampler = WeightedRandomSampler(weights, count, replacement)
            (batch,) = DataLoader(list(range(size + 1)), batch_size=count, sampler=sampler)
            print(list(sampler), batch.tolist(), round(torch.rand(1).item(), 4))
