# written for torch 1.0
import torch

row = torch.zeros(3)
rows = row.expand(4, 3)
rows += torch.ones(4, 3)
rows *= 2
print(row.tolist())
rows.copy_(torch.arange(12.0).view(4, 3))
print(row.tolist())
rows[1:3] = torch.arange(6.0).view(2, 3)
print(row.tolist())
