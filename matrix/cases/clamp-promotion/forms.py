# written for torch 1.0
import torch


def show(*tensors):
    print(*[(t.dtype, t.tolist()) for t in tensors])


x = torch.tensor([-7, 8, 3])
show(x.clamp(0.5, 4.5), torch.clamp(x, max=torch.tensor(2.5)), x.clamp(min=1.0), x.float().clamp(0.5, 4.5))
