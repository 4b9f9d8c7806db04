# written for torch 0.3
# ruff: noqa: E721
import copy

import torch
from torch import autograd, nn
from torch.autograd import Variable


class Placed(autograd.Variable):
    def __init__(self, data, *args, **kwargs):
        super(Placed, self).__init__(data.double(), *args, **kwargs)


def repackage(h):
    return Variable(h.data) if type(h) == Variable else tuple(repackage(v) for v in h)


def wrap(x):
    return Variable(x) if isinstance(x, torch.Tensor) else x


tensor, layer = torch.ones(2), nn.Linear(2, 2)
v = Variable(tensor)
for value in (tensor, tensor > 0, v, v.long() + 1, v.data, layer(v), layer.bias, layer.bias * 2, copy.deepcopy(v)):
    print(
        isinstance(value, Variable), torch.is_tensor(value), type(value) == Variable, type(value) is torch.FloatTensor
    )
print(isinstance(v, torch.FloatTensor), isinstance(v.data, (int, torch.FloatTensor)), wrap(layer(v)).requires_grad)
print(type(tensor.long())(3).fill_(2).tolist(), type(tensor > 0) == torch.ByteTensor, type(3) == Variable)

_, state = nn.LSTM(2, 3)(Variable(torch.ones(4, 1, 2)))
print([(part.requires_grad, list(part.size())) for part in repackage(state)])

placed = Placed(tensor, requires_grad=True)
print(placed.data.type(), placed.requires_grad, type(placed * 2) == Variable, isinstance(v, Placed))

tensor.resize_(3).fill_(2)
print(v.data.tolist())
