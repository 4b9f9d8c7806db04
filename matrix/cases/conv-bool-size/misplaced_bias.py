# written for torch 1.7
import torch

torch.manual_seed(0)
for layer in (torch.nn.Conv2d(1, 1, 1, 1, False), torch.nn.Conv2d(1, 1, 3, 1, 1, True), torch.nn.Conv2d(1, 1, 3, 1, 1)):
    y = layer(torch.rand(1, 1, 3, 3))
    print(tuple(y.shape), round(y.sum().item(), 4), layer.bias is None)
