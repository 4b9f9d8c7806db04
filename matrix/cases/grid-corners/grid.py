# written for torch 1.0
import numpy as np
import torch
import torch.nn.functional as F
from torch.nn.functional import affine_grid

random = np.random.RandomState(0)


def draw(*shape):
    return torch.from_numpy(random.uniform(-1.2, 1.2, shape)).requires_grad_()


def show(tensor):
    print(list(tensor.shape), " ".join("%.4f" % v for v in tensor.reshape(-1).tolist()[:12]))


for shape in [(2, 1, 3, 4), (1, 2, 5, 2), (1, 2, 2, 3, 2)]:
    axes = len(shape) - 2
    for mode in ["bilinear", "nearest"]:
        for padding in ["zeros", "border", "reflection"]:
            image, theta = draw(*shape[:2] + (4, 5, 3)[:axes]), draw(shape[0], axes, axes + 1)
            grid = affine_grid(theta, torch.Size(shape))
            warped = F.grid_sample(image, grid, mode, padding_mode=padding)
            warped.pow(2).sum().backward()
            show(warped)
            show(theta.grad)
