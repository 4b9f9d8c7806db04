# written for torch 0.3
import torch
import torch.nn.functional as F
from torch import nn
from torch.autograd import Variable

x = Variable(torch.arange(0, 8).view(1, 2, 2, 2))
for y in (
    F.avg_pool2d(x, 3, 1, 1),
    F.avg_pool2d(x, kernel_size=(1, 3), stride=1, padding=(0, 1)),
    F.avg_pool2d(x, 3, 1, 1, count_include_pad=True),
    F.avg_pool3d(x.unsqueeze(0), 2, 2, 1),
    F.avg_pool1d(x[0], 3, 1, 1),
    nn.AvgPool2d(3, 1, 1)(x),
):
    print(["%.4f" % value for value in y.data.view(-1)])
