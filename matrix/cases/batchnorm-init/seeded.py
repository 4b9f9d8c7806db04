# written for torch 1.0
import torch
from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm


class Synchronized(_BatchNorm):
    pass


def show(layer):
    print(type(layer).__name__, ["%.4f" % v for p in layer.parameters() for v in p.view(-1).tolist()])
    print("next draw %.4f" % torch.rand(1).item())


torch.manual_seed(3)
for kind in [nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d, nn.InstanceNorm1d, nn.InstanceNorm2d, Synchronized]:
    show(kind(3))
    show(kind(3, affine=True))
    show(kind(3, affine=False))
show(nn.GroupNorm(1, 2))
show(nn.LayerNorm(2))
net = nn.Sequential(nn.Conv2d(1, 2, 1), nn.BatchNorm2d(20), nn.Linear(2, 1))
show(net)
net[1].reset_parameters()
show(net)
