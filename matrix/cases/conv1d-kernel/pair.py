# written for torch 1.0
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(0)
for layer in (nn.Conv1d(2, 3, kernel_size=(1, 2), dilation=2, padding=1), nn.ConvTranspose1d(2, 3, (1, 2), stride=2)):
    y = layer(torch.rand(1, 2, 4, 6))
    y.sum().backward()
    print(type(layer).__name__, tuple(y.shape), round(y.sum().item(), 4), round(layer.weight.grad.sum().item(), 4))
x, kernel = torch.rand(1, 1, 3, 3), torch.rand(1, 1, 2, 2)
print(round(F.conv1d(x, kernel, padding=1).sum().item(), 4), round(F.conv_transpose1d(x, kernel).sum().item(), 4))
print(tuple(nn.Conv1d(2, 3, 2)(torch.rand(1, 2, 6)).shape))
try:
    nn.Conv1d(2, 3, 2)(torch.rand(1, 2, 4, 6))
except RuntimeError:
    print("a flat kernel never took an image")
