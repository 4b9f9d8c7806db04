# written for torch 0.4
import numpy as np
import torch

totals = same = np.zeros(2)
totals += torch.tensor([1.0, 2.0])
totals += torch.tensor([3, 4])
totals -= torch.tensor(1.0)
totals *= torch.tensor([2.0, 0.5])
table = np.zeros((2, 2), np.int64)
table[1] += torch.tensor([1, 2])
print(totals is same, totals.dtype, totals.tolist(), table.tolist())
