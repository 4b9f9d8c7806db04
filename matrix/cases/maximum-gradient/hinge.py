# written for torch 1.0
import torch

margin = torch.tensor([-1.0, 0.0, 2.0], requires_grad=True)
torch.max(torch.zeros_like(margin), margin).sum().backward()
print(margin.grad.tolist())
