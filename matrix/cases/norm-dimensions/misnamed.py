# written for torch 0.3
import torch
from torch import nn
from torch.autograd import Variable

LAYERS = [
    (nn.InstanceNorm2d, (2, 2, 3)),
    (nn.InstanceNorm1d, (2, 2, 2, 2)),
    (nn.BatchNorm2d, (3, 2)),
    (nn.BatchNorm3d, (2, 2, 3)),
    (nn.BatchNorm1d, (2, 2, 2, 2)),
]
for kind, shape in LAYERS:
    torch.manual_seed(1)
    layer, x = kind(2), Variable(torch.rand(*shape))
    for y in layer(x), layer.eval()(x):
        print(tuple(y.shape), ["%.4f" % value for value in y.data.view(-1).tolist()[:4]])
