# written for torch 1.0
import torch


def numbers(*shape):
    return torch.arange(2.0, 2 + torch.Size(shape).numel()).view(shape)


def show(t):
    print([round(value, 4) for value in t.view(-1)[:6].tolist()], round(t.sum().item(), 2))


for shape in (2, 3), (3, 7), (2, 16):
    t = numbers(*shape)
    t /= t[0, 0]
    show(t)
    t = numbers(*shape).double()
    t /= t[-1, -1]
    show(t)
    t = numbers(*shape)
    t -= t[1]
    show(t)
    t = numbers(*shape).long()
    show(t.mul_(t[0, 1]))
