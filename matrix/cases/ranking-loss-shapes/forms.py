# written for torch 1.0
import torch
import torch.nn.functional as F
from torch import nn


def show(loss, leaf):
    (gradient,) = torch.autograd.grad(loss.sum(), leaf, retain_graph=True)
    print(list(loss.shape), " ".join("%.4f" % v for v in loss.view(-1).tolist() + gradient.view(-1).tolist()))


first, second = torch.tensor([[0.5], [2.0], [-1.0]], requires_grad=True), torch.tensor([[1.0], [0.0], [0.5]])
show(nn.MarginRankingLoss(margin=1.0)(first, second, torch.tensor([1.0])), first)
show(F.margin_ranking_loss(first, second, torch.tensor([1.0, -1.0, 1.0]), 0.25, reduction="none"), first)
