# written for torch 1.0
import torch

x = torch.tensor([[1.0, 3, 3, 0, 0], [1, 2, 3, 3, 0]])
for dim in (0, 1, -1):
    print(x.argmax(dim).tolist(), torch.argmin(x, dim, True).tolist())
print(x.argmax().item(), (x > 2).argmax(1).tolist())
