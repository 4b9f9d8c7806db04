# written for torch 1.4
import torch
from torch import nn

torch.manual_seed(1)
x = torch.rand(3, 2, 4)
for attention in (nn.MultiheadAttention(4, 2, bias=False), nn.MultiheadAttention(4, 2)):
    print(sorted(attention.state_dict()), round(attention(x, x, x)[0].sum().item(), 4))
