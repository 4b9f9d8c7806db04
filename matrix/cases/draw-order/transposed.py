# written for torch 1.0
import torch


def show(tensor):
    print([round(value, 4) for value in tensor[1].tolist()])


torch.manual_seed(1)
x = torch.zeros(4, 5)
show(torch.randn_like(x.t()))
show(x.t().normal_())
show(x.t().random_(100))
show(x.normal_())
show(torch.randn_like(x))
