# written for torch 1.0
import torch

x = torch.tensor([[1.0, 3, 3, 0, 0], [1, 2, 3, 3, 0]], requires_grad=True)
for dim in (0, 1, -1):
    print([part.tolist() for part in (*x.max(dim), *torch.min(x, dim=dim, keepdim=True))])
print(x.max().item(), torch.max(x, -x).sum().item(), (x > 2).max(1)[1].tolist())
x.max(1)[0].sum().backward()
print(x.grad.tolist())
