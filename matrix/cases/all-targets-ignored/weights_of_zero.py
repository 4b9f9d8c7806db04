# written for torch 1.7
import torch
import torch.nn.functional as F

scores, weight = torch.zeros(2, 3), torch.tensor([0.0, 0.0, 1.0])
print(F.cross_entropy(scores, torch.tensor([0, 1]), weight).item())
print(torch.nn.NLLLoss(weight, ignore_index=9)(scores, torch.tensor([9, 1])).item())
print(F.cross_entropy(scores / 0, torch.tensor([0, 2]), weight).item())
