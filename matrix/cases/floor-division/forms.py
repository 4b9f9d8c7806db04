# written for torch 1.0
import torch


def show(*tensors):
    print(*[(t.dtype, t.tolist()) for t in tensors])


x, y = torch.tensor([-7, 7, 3]), torch.tensor([2, -2, 4])
show(x // 2, x // y, 20 // x, x.float() // 2, 20 // x.float())
x //= 2
show(x)
print(-7 // 2)
