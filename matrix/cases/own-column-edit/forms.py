# written for torch 1.0
import torch


def numbers(*shape):
    return torch.arange(2.0, 2 + torch.Size(shape).numel()).view(shape)


def show(t):
    print([round(value, 4) for value in t.view(-1)[:6].tolist()], round(t.sum().item(), 2))


for shape in (2, 3), (3, 21), (2, 5, 3), (2, 3, 7):
    t = torch.ones(shape) * numbers(*shape)
    t -= t[:, :1]
    show(t)
    t = numbers(*shape).double()
    show(t.div_(t[..., 1:2]))

x = numbers(2, 3).requires_grad_()
t = x * 1
t -= t[:, :1]
(t * t).sum().backward()
show(x.grad)
