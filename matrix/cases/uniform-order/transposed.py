# written for torch 1.0
import torch


def show(tensor):
    print([round(value, 4) for value in tensor[1].tolist()])


torch.manual_seed(1)
x = torch.zeros(4, 5)
show(torch.rand_like(x.t()))
show(x.t().uniform_())
show(x.uniform_())
show(torch.rand_like(x))
