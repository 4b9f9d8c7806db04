# written for torch 1.7
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(0)
a, b, c = torch.rand(3, 2, 3, 4, 5)
results = [
    F.pairwise_distance(a, b),
    F.pairwise_distance(torch.rand(2, 3, 4), torch.rand(3, 1), 1, keepdim=True),
    nn.PairwiseDistance()(a, b),
    F.pairwise_distance(a[0, 0], b[0, 0, 0]),
    F.triplet_margin_loss(a, b, c, reduction="none"),
    nn.TripletMarginLoss(swap=True)(a, b, c),
    F.triplet_margin_loss(a[0, 0], b[0, 0], c[0, 0, 0]),
]
for result in results:
    print(tuple(result.shape), round(result.sum().item(), 4))
