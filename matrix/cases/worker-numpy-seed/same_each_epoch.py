# written for torch 1.0
import numpy as np
from torch.utils.data import DataLoader


def crop(batch):
    return np.random.randint(1000)


np.random.seed(0)
loader = DataLoader([0], num_workers=1, collate_fn=crop)
print(list(loader), list(loader))
