# written for torch 0.4
import torch
from torch import nn

# The weights were uniform within 1 / sqrt(in_channels * kernel elements).
torch.manual_seed(0)
for layer in (nn.Conv2d(400, 400, 5, groups=400), nn.ConvTranspose1d(4, 900, 4), nn.Conv1d(4, 900, 4)):
    print(round(layer.weight.abs().max().item(), 2), round(layer.bias.abs().max().item(), 2))
