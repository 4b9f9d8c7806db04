# written for torch 1.0
import torch
import torch.nn.functional as F
from torch.nn.modules.conv import _ConvNd


class Normalised(_ConvNd):
    def __init__(self, **by_keyword):
        by_position = () if by_keyword else (1, True)
        super().__init__(1, 2, (2, 2), (1, 1), (0, 0), (1, 1), False, (0, 0), *by_position, **by_keyword)

    def forward(self, x):
        return F.conv2d(x, self.weight / self.weight.norm(), self.bias, self.stride, self.padding)


torch.manual_seed(0)
for layer in (Normalised(), Normalised(groups=1, bias=False)):
    print(layer, ["%.4f" % v for v in layer(torch.ones(1, 1, 2, 2)).view(-1).tolist()])
