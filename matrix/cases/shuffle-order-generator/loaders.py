# written for torch 1.7
import torch
from torch.utils.data import DataLoader

for workers in (0, 2):
    generator = torch.Generator().manual_seed(1)
    loader = DataLoader(list(range(9)), batch_size=5, shuffle=True, num_workers=workers, generator=generator)
    for _ in range(3):
        print([batch.tolist() for batch in loader])
