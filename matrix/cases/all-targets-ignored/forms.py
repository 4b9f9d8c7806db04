# written for torch 1.0
import torch
import torch.nn.functional as F
from torch import nn


def show(loss, leaf):
    (gradient,) = torch.autograd.grad(loss.sum(), leaf, retain_graph=True)
    print(list(loss.shape), " ".join("%.4f" % v for v in loss.view(-1).tolist() + gradient.view(-1).tolist()))


scores = torch.linspace(-1, 1, 8).view(2, 2, 1, 2).requires_grad_()
for labels in ([255, 255, 255, 255], [255, 1, 0, 255]):
    target = torch.tensor(labels).view(2, 1, 2)
    show(nn.CrossEntropyLoss(ignore_index=255)(scores, target), scores)
    show(nn.NLLLoss(torch.tensor([1.0, 2.0]), ignore_index=255)(scores, target), scores)
    show(F.cross_entropy(scores, target, ignore_index=255), scores)
    show(F.nll_loss(scores.view(4, 2), target.view(4), None, True, 255), scores)
