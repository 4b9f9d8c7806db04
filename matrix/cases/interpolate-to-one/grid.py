# written for torch 1.4
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

random = np.random.RandomState(0)
for mode, shape, size in [
    ("linear", (5,), 1),
    ("bilinear", (5, 4), (1, 3)),
    ("bilinear", (1, 4), 1),
    ("bicubic", (5, 4), (3, 1)),
    ("bicubic", (2, 4), 1),
    ("trilinear", (3, 4, 5), (2, 1, 1)),
    ("nearest", (5, 4), 1),
]:
    image = torch.from_numpy(random.rand(1, 1, *shape)).requires_grad_()
    outputs = [F.interpolate(image, size, mode=mode), nn.Upsample(size, mode=mode)(image)]
    for out in [*outputs, F.upsample(image, scale_factor=(0.25, 2, 1)[: len(shape)] if shape[0] > 3 else 1, mode=mode)]:
        (gradient,) = torch.autograd.grad(out.sum(), image)
        print(mode, list(out.shape), ["%.4f" % v for v in out.view(-1).tolist()[:4] + gradient.view(-1).tolist()[:4]])
image = torch.arange(8.0).view(1, 1, 2, 4)
print(nn.Upsample(scale_factor=0.5, mode="bilinear")(image).tolist())
