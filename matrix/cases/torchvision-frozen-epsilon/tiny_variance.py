# written for torch 1.4
import torch
from torchvision.ops.misc import FrozenBatchNorm2d

norm = FrozenBatchNorm2d(2)
norm.running_var.copy_(torch.tensor([1e-6, 1.0]))
print(["%.4f" % value for value in norm(torch.ones(1, 2, 1, 1)).flatten().tolist()])
