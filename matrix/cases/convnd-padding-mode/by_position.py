# written for torch 1.0
from torch.nn.modules.conv import _ConvNd


class Pointwise(_ConvNd):
    def __init__(self, inputs, outputs):
        super().__init__(inputs, outputs, (1, 1), (1, 1), (0, 0), (1, 1), False, (0, 0), 1, True)


print(list(Pointwise(2, 3).weight.shape))
