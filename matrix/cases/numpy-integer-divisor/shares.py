# written for torch 1.4
import numpy as np
import torch

counts = torch.tensor([5, 7])
print((counts / np.sum([1, 1])).tolist(), counts.div(np.int32(2)).tolist())
print((counts / 2).tolist(), (counts.float() / np.int64(2)).tolist())
print(((counts > 5) / np.int64(2)).tolist())
