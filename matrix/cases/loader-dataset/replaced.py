# written for torch 1.1
import torch
from torch.utils.data import DataLoader


class Windows(DataLoader):
    def __init__(self, series, size):
        super().__init__(series, batch_size=size)
        self.dataset = series * 2


print([batch.tolist() for batch in Windows(torch.arange(5), 2)])
loader = DataLoader([1, 2, 3], batch_size=2)
loader.dataset = [4, 5, 6, 7]
print([batch.tolist() for batch in loader], len(loader))
loader.batch_sampler = [[3], [0]]
print([batch.tolist() for batch in loader], len(loader))
try:
    loader.batch_size = 1
except ValueError:
    print("the batch size was frozen then too")
