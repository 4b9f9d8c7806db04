# written for torch 0.3
import torch

x, y = torch.tensor([1.0, 3.0]), torch.zeros(2)
criterion = torch.nn.L1Loss()
criterion.size_average = False
print(criterion(x, y).item())
criterion.reduce = False
print(criterion(x, y).tolist())
criterion.reduce = True
print(criterion(x, y).item())
criterion.size_average = True
print(criterion(x, y).item())
