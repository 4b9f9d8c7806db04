# written for torch 1.4
import torch
from torch.distributions import Exponential, Weibull
from torch.nn.functional import gumbel_softmax


def show(x):
    print([round(value, 4) for value in x.flatten().tolist()], round(torch.rand(1).item(), 4))


torch.manual_seed(0)
show(torch.empty(20).exponential_())
show(torch.empty(2, 2).double().exponential_(lambd=3, generator=torch.Generator().manual_seed(1)))
show(gumbel_softmax(torch.zeros(2, 3)))
show(Exponential(torch.ones(3)).sample())
show(Weibull(torch.ones(2), torch.ones(2)).rsample())
