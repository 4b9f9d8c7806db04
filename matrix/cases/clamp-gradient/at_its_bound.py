# written for torch 1.0
import torch

gate = torch.nn.Parameter(torch.zeros(2))
gate.clamp(0, 1).sum().backward()
print(gate.grad.tolist())
