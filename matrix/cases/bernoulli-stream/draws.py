# written for torch 0.3
# run with: --without dropout-stream-amd
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.autograd import Variable


def ones(*shape):
    return Variable(torch.ones(*shape))


DRAWS = [
    ("function", lambda: torch.bernoulli(torch.ones(40) * 0.4)),
    ("method", lambda: torch.linspace(0, 1, 40).view(5, 8).t().bernoulli()),
    ("in place", lambda: torch.ones(40).bernoulli_(0.3)),
    ("default", lambda: torch.ByteTensor(5, 8).t().bernoulli_()),
    ("a tensor of p", lambda: torch.ones(40).bernoulli_(torch.linspace(0, 1, 40))),
    ("distribution", lambda: torch.distributions.Bernoulli(torch.linspace(0, 1, 40)).sample()),
    ("dropout", lambda: F.dropout(ones(8, 5).t(), 0.2, True).data),
    ("dropout, in place", lambda: F.dropout(ones(40), 0.2, training=True, inplace=True).data),
    ("channels", lambda: F.dropout2d(ones(4, 10, 2, 2), 0.5, True).data),
    ("layers", lambda: nn.Sequential(nn.Dropout(0.1), nn.Dropout3d(0.3))(ones(3, 6, 2, 2, 2)).data),
    ("evaluation", lambda: nn.Dropout2d().eval()(ones(3, 6, 2, 2)).data),
]
for name, draw in DRAWS:
    torch.manual_seed(1)
    values = draw().numpy().reshape(-1)
    print(name, "%.4f" % sum(place * float(value) for place, value in enumerate(values, 1)), "%.4f" % torch.rand(1)[0])
