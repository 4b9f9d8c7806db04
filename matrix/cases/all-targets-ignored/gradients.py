# written for torch 1.0
import torch
import torch.nn.functional as F
from torch import nn


def show(loss_of, *arguments, shape=(2, 2), **options):
    scores = torch.tensor([[1.0, 2], [3, 5]], requires_grad=True)
    loss = loss_of(scores.view(shape), *arguments, **options)
    loss.backward()
    print([round(value, 4) + 0 for value in [loss.item(), *scores.grad.view(-1).tolist()]])


for weight, target in ([0.0, 1], [0, 0]), ([0.0, 1], [0, -100]), ([-1.0, 1], [0, 1]), ([0.0, 2], [0, 1]):
    weight, target = torch.tensor(weight), torch.tensor(target)
    show(F.cross_entropy, target, weight)
    show(nn.CrossEntropyLoss(weight), target.view(2, 1, 1), shape=(2, 2, 1, 1))
show(F.cross_entropy, target, weight, size_average=False)
