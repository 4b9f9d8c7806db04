# written for torch 1.4
from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

random = np.random.RandomState(0)


def show(label, resize, shape):
    image = torch.from_numpy(random.rand(1, 1, *shape)).float().requires_grad_()
    out = resize(image)
    out.pow(2).sum().backward()
    figures = [*out.view(-1).tolist()[-3:], out.mean().item(), image.grad.std().item()]
    print(label, list(out.shape[2:]), " ".join("%.4f" % v for v in figures))


for shape, modes in [((7,), "linear"), ((7, 9), "bilinear bicubic"), ((5, 7, 4), "trilinear")]:
    for mode in ["nearest", "area", *modes.split()]:
        for factor in [0.3, 0.5, 1.1, 1.5, 2, (1.7, 2, 0.6)[: len(shape)]]:
            show(mode, partial(F.interpolate, scale_factor=factor, mode=mode), shape)
            show("layer", nn.Upsample(scale_factor=factor, mode=mode), shape)
show("positional", lambda x: F.upsample(x, None, 1.5, "bilinear", False), (5, 7))
show("aligned", lambda x: F.interpolate(x, None, 1.5, "bilinear", True), (5, 7))
show("sized", lambda x: F.interpolate(x, size=(4, 3), mode="bilinear"), (5, 7))
show("alias", lambda x: F.upsample_nearest(x, scale_factor=1.5), (5, 7))
show("alias", lambda x: F.upsample_bilinear(x, scale_factor=1.5), (5, 7))
show("subclass", nn.UpsamplingNearest2d(scale_factor=1.5), (5, 7))
