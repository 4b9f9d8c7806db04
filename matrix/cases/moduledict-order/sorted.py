# written for torch 1.0
from collections import OrderedDict

import torch
from torch import nn

blocks = nn.ModuleDict({"squash": nn.Tanh(), "clip": nn.Hardtanh(-0.5, 0.5)})
x = torch.tensor([2.0])
for block in blocks.values():
    x = block(x)
print(list(blocks), round(x.item(), 4))
blocks.update({"z": nn.ReLU(), "a": nn.ReLU()})
print(list(blocks))
pairs = [("b", nn.ReLU()), ("a", nn.ReLU())]
print(list(nn.ModuleDict(pairs)), list(nn.ModuleDict(OrderedDict(pairs))))
print(list(nn.ParameterDict({key: nn.Parameter(x) for key in "ba"})))
