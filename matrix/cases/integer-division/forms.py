# written for torch 1.0
import numpy as np
import torch
from torch import div


def show(*tensors):
    print(*[(t.dtype, t.tolist()) for t in tensors])


for dtype in (torch.int64, torch.int32, torch.int8):
    x, y = torch.tensor([-7, 7, 49], dtype=dtype), torch.tensor([2, -2, 4], dtype=dtype)
    show(x / 2, x / y, 49 / x, x / torch.tensor(3), x.div(y), div(x, 2), torch.div(input=x, other=y))
    out = torch.zeros_like(x)
    torch.div(x, y, out=out)
    show(out, x.clone().div_(2), torch.Tensor.div(x, 3), x.float() / 2)
    alias = x
    x /= 2
    x[1:] /= y[1:]
    show(alias)
print(7 / 2, (np.array([7]) / 2).tolist(), (torch.tensor([1, 2]) > 1).sum() / 2)
