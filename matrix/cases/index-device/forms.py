# written for torch 1.4
# needs a GPU
# The numbers were worked out, not recorded on a GPU.
import torch

table = torch.arange(6).view(3, 2)
order = torch.tensor([2, 0]).cuda()
keep = torch.tensor([1.0, 0.0, 1.0]).cuda() > 0
print(table[order].tolist(), table[order, 1].tolist(), table[~keep].tolist(), table[order[:1]].tolist())
table[keep] = 0
table[:, order[1:]] += 1
print(table.tolist(), table[order].is_cuda)
