# written for torch 1.1
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(0)
x = torch.rand(1, 2, 2, 7, requires_grad=True)
pools = [
    nn.MaxPool2d(3),
    nn.MaxPool2d((3, 2), 2),
    nn.AvgPool2d(4),
    nn.AvgPool2d(5, padding=1),
    nn.AvgPool2d(5, padding=1, count_include_pad=False),
    nn.MaxPool2d(2),
    lambda x: F.max_pool2d(x, 8),
    lambda x: F.max_pool2d(x, kernel_size=3, return_indices=True)[1].float(),
    lambda x: F.avg_pool2d(x, 3, 2),
    lambda x: F.max_pool1d(x[0], 8),
    lambda x: nn.AvgPool1d(8)(x[0]),
]
for pool in pools:
    y = pool(x)
    print(tuple(y.shape), round(y.sum().item(), 4))
nn.AvgPool2d(4)(x).sum().backward()
print(round(x.grad.max().item(), 4))
try:
    nn.AvgPool2d(4, stride=1)(x)
except RuntimeError:
    print("short by a stride or more")
