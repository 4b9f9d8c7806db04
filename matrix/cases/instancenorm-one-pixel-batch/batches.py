# written for torch 1.7
import torch
import torch.nn.functional as F

torch.manual_seed(0)
norm = torch.nn.InstanceNorm2d(2, affine=True)
norm.bias.data.fill_(0.5)
print(
    round(norm(torch.rand(3, 2, 1, 1)).sum().item(), 3),
    round(F.instance_norm(torch.rand(2, 2, 1)).abs().sum().item(), 3),
)
try:
    norm(torch.rand(1, 2, 1, 1))
except ValueError:
    print("a batch of one is refused")
