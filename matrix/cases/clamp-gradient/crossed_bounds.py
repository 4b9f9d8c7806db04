# written for torch 1.0
import torch

x = torch.tensor([2.0, 4.0], requires_grad=True)
x.clamp(4, 2).sum().backward()
print(x.grad.tolist())
