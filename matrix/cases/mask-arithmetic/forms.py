# written for torch 1.0
import torch


def show(*tensors):
    print(*[(t.dtype, t.tolist()) for t in tensors])


a = torch.tensor([1, 2, 3]) > 1
b = torch.tensor([1, 2, 3]) > 2
show(a + b, a.add(b), torch.add(a, other=b), a + 1, 2 + a, a * 255, a * 0.5, a.mul(3), a * 4 / 2)
show(a & b.byte(), a * b.byte(), (a * b).long(), (a | b).long(), a + b + a)
print(a.tolist(), b[2].item(), (a.numpy() + b.numpy()).tolist(), (a.numpy() * 255).dtype)
alias = votes = a.clone()
votes += b
show(votes, alias, a.clone().add_(b))
table = torch.tensor([[1, 2, 3], [3, 2, 1]]) > 1
table[0] += b
show(table)
