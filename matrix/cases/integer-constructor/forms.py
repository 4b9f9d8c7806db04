# written for torch 1.0
import numpy as np
import torch
from torch import IntTensor

box = torch.tensor([1.5, -2.5])
print(torch.LongTensor([box[0], box[1]]).tolist(), IntTensor([[np.float32(3.5)]]).tolist())
print(torch.tensor([box[0], 4], dtype=torch.long).tolist(), torch.ByteTensor([-1, 300]).tolist())
print(torch.tensor([box[0]], dtype=torch.float).tolist(), torch.LongTensor(2, 3).shape)
print(isinstance(box.type(torch.LongTensor), torch.LongTensor))
