# written for torch 1.0
import torch

if torch.tensor([1, 2]) == torch.tensor([1, 3]):
    print("equal")
