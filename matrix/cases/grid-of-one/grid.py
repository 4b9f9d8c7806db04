# written for torch 1.0
import numpy as np
import torch
import torch.nn.functional as F

random = np.random.RandomState(0)
for size in [(1, 2, 1, 3), (2, 1, 3, 1), (1, 1, 1, 1), (1, 1, 1, 2, 2), (1, 1, 2, 1, 1)]:
    axes = len(size) - 2
    theta = torch.from_numpy(random.randn(size[0], axes, axes + 1)).requires_grad_()
    grid = F.affine_grid(theta, torch.Size(size))
    grid.pow(2).sum().backward()
    print(list(grid.shape), " ".join("%.4f" % v for v in grid.reshape(-1).tolist() + theta.grad.view(-1).tolist()))
