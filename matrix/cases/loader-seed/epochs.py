# written for torch 0.3
import torch
from torch.utils.data import DataLoader


class Eager:
    def __iter__(self):
        return iter([torch.randperm(6).tolist()])


torch.manual_seed(1)
for options in {"batch_size": 4, "shuffle": True}, {"batch_size": 4}, {"batch_sampler": Eager()}:
    loader = DataLoader(list(range(6)), **options)
    print([[batch.tolist() for batch in loader] for epoch in range(2)], "%.4f" % torch.rand(1)[0])
