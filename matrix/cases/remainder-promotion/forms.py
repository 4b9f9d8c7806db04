# written for torch 1.0
import torch


def show(*tensors):
    print(*[(t.dtype, t.tolist()) for t in tensors])


x = torch.tensor([-7, 8, 3])
show(x % 2.5, x.remainder(3.0), torch.fmod(x, 2.5), x.clone().fmod_(2.5), x.float() % 2.5)
x %= 4.0
show(x)
