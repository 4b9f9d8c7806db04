# written for torch 1.7
import torch
from torch import nn

torch.manual_seed(1)
x = torch.rand(3, 2, 4)
for attention in (
    nn.MultiheadAttention(4, 2),
    nn.MultiheadAttention(4, 2, bias=False),
    nn.MultiheadAttention(4, 2, add_bias_kv=True),
):
    print([(name, round(value.norm().item(), 4)) for name, value in sorted(attention.state_dict().items())])
    print(round(attention(x, x, x)[0].sum().item(), 4))
print(round(torch.rand(1).item(), 4))
