# written for torch 1.0
# run with: --cpu
# The output follows torch 1.0's source, and was not recorded on a GPU.
import pickle

import numpy as np
import torch
from torch import nn

data = torch.ones(2, 3) * 2
array = np.ones(2, "float32")
for moved in data[0].cuda(), data.to("cuda"), data.type(torch.cuda.FloatTensor), torch.cuda.FloatTensor(array):
    moved += 1
print(data.sum().item(), array.sum(), data.t().cuda().stride(), data.t().to("cuda", torch.float64).stride())

moved = data.cuda()
print(moved.cuda() is moved, moved.to("cuda") is moved, moved.to(moved.device) is moved)

layer = nn.Linear(1, 1).cuda()
nn.init.constant_(layer.weight, 1)
best = layer.weight.data.cpu()
layer.weight.data.add_(1)
print(best.item(), layer.weight.cuda() is layer.weight)

# The copy is no parameter, so on a GPU it was never trained.
layer.scale = nn.Parameter(torch.ones(1) * 2).cuda()
leaf = (moved * 2).requires_grad_()
print(len(list(layer.parameters())), leaf.cuda().is_leaf)
print(isinstance(moved, torch.cuda.FloatTensor), b"torchcompat" in pickle.dumps(torch.cuda.FloatTensor))
print(
    torch.cuda.LongTensor([torch.tensor(1.5), torch.tensor(2.5)]).tolist(),
    layer.type(torch.cuda.DoubleTensor).weight.dtype,
)
