# written for torch 1.0
import numpy as np
import torch

x = torch.tensor([[1.0, -1.0], [2.0, 3.0]])
print(torch.mm(x > 0, x > 0).tolist(), (x > 0).median().item(), (x > 0).view(-1).bincount().tolist())
print((x > 0).masked_fill(x > 1, 255).tolist(), (x > 0).new([1, 2]).tolist(), x.abs().type_as(x > 0).tolist())
print(((x > 0) == 2).sum().item(), torch.ByteTensor(x > 0).tolist(), (np.array(x > 0) + np.array(x > 1)).tolist())

kinds = x > 0
kinds[x > 2] = 7
votes = torch.zeros(2) > 0
votes.index_add_(0, torch.tensor([1, 1]), torch.ones(2) > 0)
chosen = torch.zeros(2, 2).byte()
chosen[torch.tensor([1])] = x[:1] > 0
print(kinds.tolist(), votes.tolist(), chosen.tolist())

# A mask that only ever holds 0 and 1 still selects.
keep = x > 0
keep[0] = 0
keep.masked_fill_(x < 0, 1)
print(x[keep].tolist())
