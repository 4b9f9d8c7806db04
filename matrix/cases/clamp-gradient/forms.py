# written for torch 1.0
import torch

x = torch.tensor([-1.0, 0.0, 0.5, 1.0, 2.0], requires_grad=True)


def in_place(y):
    assert y.clamp_(0, 1) is y
    return y


def through_a_view(y):
    y[1:].clamp_(min=0)
    return y


for clamp in [
    lambda y: y.clamp(0, 1),
    lambda y: y.clamp(max=1),
    lambda y: y.clamp(0.5, 0.5),
    lambda y: y.clamp_min(0),
    lambda y: torch.clamp(y, min=0, max=torch.tensor(1.0)),
    lambda y: torch.clamp_max(y, 1),
    lambda y: y.clamp_max_(1),
    in_place,
    through_a_view,
]:
    out = clamp(x * 1)
    print(out.tolist(), torch.autograd.grad((out * torch.arange(1.0, 6.0)).sum(), x)[0].tolist())
with torch.no_grad():
    print(x.clamp_(0, 1).tolist())
