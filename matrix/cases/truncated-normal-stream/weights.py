# written for torch 1.7
import torch
from torch.nn.init import trunc_normal_

torch.manual_seed(1)
layer = torch.nn.Linear(3, 2)
print(trunc_normal_(layer.weight, std=0.02) is layer.weight, layer.weight.requires_grad, layer.weight.is_leaf)
print([round(value * 50, 4) for value in layer.weight.flatten().tolist()])
print([round(value, 4) for value in torch.nn.init.trunc_normal_(torch.empty(4), 1.0, 2.0, a=0.5, b=1.25).tolist()])
print([round(value, 4) for value in torch.nn.init.normal_(torch.empty(3)).tolist()])
