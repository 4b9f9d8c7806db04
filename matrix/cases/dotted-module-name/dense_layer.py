# written for torch 0.3
from torch import nn

nn.Sequential().add_module("norm.1", nn.BatchNorm2d(2))
