# written for torch 1.4
import torch

areas = torch.tensor([5, 7])
print((areas**0.5).tolist(), torch.pow(areas, 2.5).tolist(), (2.5**areas).tolist())
print((areas**2).tolist(), (areas.float() ** 0.5).tolist())
