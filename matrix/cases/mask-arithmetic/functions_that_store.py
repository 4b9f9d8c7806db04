# written for torch 1.1
import torch

mask, first = torch.arange(3) > 0, torch.tensor([0])
print(torch.index_fill(mask, 0, first, 7).tolist(), torch.masked_fill(mask, mask, 3).tolist())
print(torch.scatter(mask, 0, first, 2).tolist(), mask.abs().tolist(), torch.abs(mask).tolist(), mask.tolist())
print(torch.index_copy(mask, 0, first, torch.tensor([9], dtype=torch.uint8)).tolist())
print(torch.masked_fill(torch.ones(3), mask, 0.5).tolist())
