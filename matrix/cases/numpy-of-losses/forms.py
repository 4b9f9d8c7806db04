# written for torch 1.0
import numpy as np
import torch

weight = torch.ones(1, requires_grad=True)
losses = [(weight * k).sum() for k in (2, 1, 6)]
print(np.array(losses).dtype, np.asarray([losses], "float32").tolist(), np.argmin(losses), np.max(losses).item())
np.sum(losses).backward()
print(weight.grad.tolist())
try:
    np.array(weight)
except RuntimeError:
    print("a tensor by itself was always refused")
