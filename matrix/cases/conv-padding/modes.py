# written for torch 1.2
import copy

import torch
from torch import nn

torch.manual_seed(0)
smooth = nn.Conv1d(1, 1, 3, padding=2, padding_mode="circular", bias=False)
smooth.weight.data.fill_(1)
print(copy.deepcopy(smooth)(torch.arange(5.0).view(1, 1, 5)).view(-1).tolist(), smooth.padding)
for mode in ("circular", "zeros", "reflect", "same"):
    y = nn.Conv2d(1, 1, 3, padding=(1, 3), padding_mode=mode)(torch.rand(1, 1, 5, 5))
    print(mode, tuple(y.shape), round(y[0, 0, 0, 0].item(), 4), round(y.sum().item(), 4))
y = nn.Conv3d(1, 1, 2, 1, (1, 2, 3), 1, 1, True, "circular")(torch.rand(1, 1, 3, 3, 3))
print(tuple(y.shape), round(y[0, 0, 0, 0, 0].item(), 4))
