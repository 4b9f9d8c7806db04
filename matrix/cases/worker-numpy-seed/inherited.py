# written for torch 1.0
import numpy as np
import torch
from torch.utils.data import DataLoader


class Crops(object):
    def __len__(self):
        return 8

    def __getitem__(self, index):
        return int(np.random.randint(1000))


torch.manual_seed(0)
np.random.seed(0)
for init in (None, np.random.seed):
    loader = DataLoader(Crops(), batch_size=2, num_workers=2, worker_init_fn=init)
    for _ in range(2):
        print([batch.tolist() for batch in loader], np.random.randint(1000))
