# written for torch 1.0
import numpy as np
import torch


def show(*tensors):
    print(*[(t.dtype, t.tolist()) for t in tensors])


half = torch.tensor(2.5)
for dtype in (torch.int64, torch.int32, torch.uint8):
    x = torch.tensor([7, 8, 3], dtype=dtype)
    show(x * 0.5, 1.5 * x, x + 0.7, 9.7 - x, x - 0.7, x / 2.5, x // 2.5, x**2.5, x * half, half * x)
    show(x.mul(1.5), torch.mul(x, 1.5), x.add(x, alpha=2.5), x.pow(2.5), x * np.float32(1.5), x.clone().mul_(2.5))
    x *= 1.5
    x += half
    show(x)
correct = torch.tensor(7)
show(100.0 * correct / 3, correct * half, correct * torch.tensor([0.5]))
