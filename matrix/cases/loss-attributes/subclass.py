# written for torch 0.3
import torch
from torch.nn.modules.loss import _Loss


class Cubic(_Loss):
    def forward(self, x):
        return (x**3).mean() if self.size_average else (x**3).sum()


x = torch.autograd.Variable(torch.Tensor([1, 2]))
print(float(Cubic()(x)), float(Cubic(size_average=False)(x)), torch.nn.MSELoss(reduce=False).reduce)
