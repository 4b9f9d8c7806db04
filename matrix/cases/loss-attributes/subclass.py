# written for torch 0.3
import torch
from torch.nn.modules.loss import _Loss


class Cubic(_Loss):
    def forward(self, x):
        return (x**3).mean() if self.size_average else (x**3).sum()


x = torch.tensor([1.0, 2.0])
print(Cubic()(x).item(), Cubic(size_average=False)(x).item(), torch.nn.MSELoss(reduce=False).reduce)
