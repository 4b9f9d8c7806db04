# written for torch 1.0
import torch
import torch.nn.functional as F
from torch import nn


def show(loss, leaf):
    (gradient,) = torch.autograd.grad(loss.sum(), leaf, retain_graph=True)
    print(list(loss.shape), " ".join("%.4f" % v for v in loss.view(-1).tolist() + gradient.view(-1).tolist()))


logits = torch.tensor([1.5, -0.5, 0.25, 2.0], requires_grad=True)
for input_shape, target_shape in [((4, 1), (4,)), ((4,), (4, 1)), ((2, 2), (4,)), ((4, 1, 1, 1), (4,))]:
    output = torch.sigmoid(logits).view(input_shape)
    target = torch.tensor([1.0, 0.0, 0.3, 1.0]).view(target_shape)
    weight = torch.tensor([1.0, 2.0, 3.0, 4.0]).view(target_shape)
    show(nn.BCELoss()(output, target), logits)
    show(F.binary_cross_entropy(output, target, size_average=False), logits)
    for reduction in ("none", "mean"):
        show(nn.BCELoss(weight, reduction=reduction)(output, target), logits)
        show(F.binary_cross_entropy(output, target, weight=weight, reduction=reduction), logits)
