# written for torch 1.7
import torch

print(torch.is_deterministic())
torch.set_deterministic(True)
print(torch.is_deterministic())
