# written for torch 1.0
# needs a GPU
import torch
from torch.utils.data import DataLoader


def collate(samples):
    return torch.tensor(samples), ("first", "second")


for batch in DataLoader([1, 2], batch_size=2, collate_fn=collate, pin_memory=True):
    batch[0] = batch[0].cuda()
    print(batch[0].tolist(), batch[1])
