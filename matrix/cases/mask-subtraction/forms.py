# written for torch 1.0
import torch


def show(*tensors):
    print(*[(t.dtype, t.tolist()) for t in tensors])


a = torch.tensor([1, 2, 3]) > 1
b = torch.tensor([1, 2, 3]) > 2
show(1 - a, 1.0 - a, a - b, b - a, a - 1, a.sub(b), torch.sub(a, b), -a + 1, a.neg(), a - b.byte())
print(torch.arange(3)[1 - a].tolist(), torch.ones(3).masked_fill(1 - a, 5).tolist())
alias = rest = a.clone()
rest -= b
show(rest, alias, a.clone().sub_(b))
