# written for torch 1.0
import torch

y = torch.ones(2, requires_grad=True).sigmoid()
y += 1
y.sum().backward()
