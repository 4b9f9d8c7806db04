# written for torch 1.0
import torch

grid = torch.tensor([1.0, 5.0])
rows = torch.tensor([-7, 8, 3])
print(rows.clone().clamp_(0, grid[1] - 1).tolist(), rows.clone().clamp_(max=2.5).tolist(), rows.dtype)
