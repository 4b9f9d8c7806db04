# written for torch 1.0
import torch
import torch.nn.functional as F
from torch import nn


def show(loss, leaf):
    (gradient,) = torch.autograd.grad(loss.sum(), leaf, retain_graph=True)
    print(list(loss.shape), " ".join("%.4f" % v for v in loss.view(-1).tolist() + gradient.view(-1).tolist()))


logits = torch.tensor([30.0, -200.0, 0.25, 30.0], requires_grad=True)
output, target, weight = torch.sigmoid(logits), torch.tensor([0.0, 0.9, 1.0, 1.0]), torch.tensor([1.0, 2.0, 3.0, 4.0])
show(nn.BCELoss()(output, target), logits)
show(F.binary_cross_entropy(output, target, None, False), logits)
for reduction in ("none", "sum"):
    show(nn.BCELoss(weight, reduction=reduction)(output, target), logits)
    show(F.binary_cross_entropy(output.view(4, 1), target, weight, reduction=reduction), logits)
