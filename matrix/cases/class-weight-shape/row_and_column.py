# written for torch 1.7
import torch
import torch.nn.functional as F

torch.manual_seed(0)
scores, target, weight = torch.randn(2, 3), torch.tensor([0, 2]), torch.tensor([[1.0, 2.0, 3.0]])
print(round(torch.nn.CrossEntropyLoss(weight)(scores, target).item(), 4))
print(round(F.nll_loss(scores, target, weight=weight.t()).item(), 4))
