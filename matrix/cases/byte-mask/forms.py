# written for torch 1.0
import torch

mask = torch.ByteTensor([1, 0, 1])
x = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
print(x.masked_select(mask).tolist(), torch.masked_select(x, mask=mask).tolist())
print(x.masked_scatter(mask, torch.tensor([7.0, 8.0])).tolist(), torch.zeros(3).masked_scatter_(mask, x.data).tolist())
print(torch.zeros(3).masked_fill_(mask=mask, value=4).tolist(), torch.where(mask, x, -x).tolist())
x.masked_fill(mask, 0).sum().backward()
print(x.grad.tolist())
