# written for torch 1.4
import torch
import torch.nn.functional as F

torch.manual_seed(0)
norm = torch.nn.InstanceNorm2d(2, affine=True)
norm.bias.data.fill_(0.5)
for batch in (1, 2):
    x = torch.rand(batch, 2, 1, 1, requires_grad=True)
    y = norm(x)
    y.sum().backward()
    print(tuple(y.shape), round(y.sum().item(), 3), round(x.grad.abs().sum().item(), 3))
print(
    round(F.instance_norm(torch.rand(2, 2, 1)).abs().sum().item(), 3),
    round(norm(torch.rand(1, 2, 1, 2)).max().item(), 2),
)
