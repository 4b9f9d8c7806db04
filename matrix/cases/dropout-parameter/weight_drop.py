# written for torch 0.4
import torch
import torch.nn as nn
import torch.nn.functional as F

layer = nn.Linear(2, 1, bias=False)
del layer._parameters["weight"]
layer.raw = nn.Parameter(torch.ones(1, 2))

for training in (True, False, True, False):
    layer.weight = F.dropout(layer.raw, 0.5, training)
    print(list(layer.state_dict()))

layer(torch.tensor([[1.0, 2.0]])).sum().backward()
print(layer.raw.grad.tolist())
