# written for torch 0.3
from collections import OrderedDict

import torch
from torch import nn


def build():
    layer = nn.Sequential()
    layer.add_module("norm.1", nn.Linear(2, 2))
    return nn.Sequential(OrderedDict([("dense.0", layer), ("head", nn.Linear(2, 1, bias=False))]))


saved, loaded = build(), build()
print(list(saved.state_dict()))
loaded.load_state_dict(saved.state_dict())
x = torch.autograd.Variable(torch.ones(1, 2))
print(loaded(x).equal(saved(x)))
for stray in ("dense.0.norm.1.scale", "dense.1.weight"):
    try:
        loaded.load_state_dict({**saved.state_dict(), stray: torch.ones(1)})
    except Exception as error:
        print(stray in str(error))
