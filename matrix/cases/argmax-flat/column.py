# written for torch 1.0
import torch

votes = torch.tensor([[1.0, 1, 0], [1, 1, 0], [0, 1, 0]])
print(votes[:, 1].argmax().item(), torch.argmin(votes[:, 2]).item(), votes[:, 1].argmax(0).item())
