# written for torch 0.3
import torch
import torch.nn.functional as F

a, b = torch.tensor([[3.0, 4.0], [0.0, 1.0]]), torch.zeros(2, 2)
label = torch.tensor([[1.0], [0.0]])
print(round((label * F.pairwise_distance(a, b)).mean().item(), 3), tuple(torch.nn.PairwiseDistance(2)(a, b).shape))
