# written for torch 1.0
import torch
from torch.nn import Parameter, init


def show(x):
    print([round(value, 4) for value in x[1].tolist()], round(torch.rand(1).item(), 4))


torch.manual_seed(0)
for initialize in init.normal_, init.kaiming_normal_, init.xavier_normal:
    weight = Parameter(torch.zeros(5, 4))
    initialize(weight.t())
    show(weight)
    initialize(weight.data[:, :2])
    show(weight)
show(torch.zeros(5, 4).t().exponential_())
show(torch.zeros(5, 4).t().log_normal_())
show(torch.zeros(5, 4).t().cauchy_())
