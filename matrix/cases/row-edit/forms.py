# written for torch 1.0
import torch


def gradient(edit):
    x = torch.arange(6).float().view(3, 2).requires_grad_()
    y = x * 2
    (edit(y) + (y * y).sum()).backward()
    print(y.tolist(), x.grad.tolist())


def loop(y):
    for row in y:
        row *= 3
    return 0


def numbered(y):
    total = 0
    for index, row in enumerate(y):
        row[0] = index
        total = total + row.sum()
    return total


def unpacked(y):
    first, second, third = y
    first.add_(1)
    third.relu_()
    return (first + second * 3).sum()


for edit in (loop, numbered, unpacked):
    gradient(edit)
