# written for torch 0.4.0
import torch

steps = torch.arange(0, 4)
steps[0] = 0.5
print(steps.type(), steps.tolist(), (torch.arange(0, 4) / 4).tolist(), float(torch.arange(0, 3).mean()))
print(torch.arange(0, 2, dtype=torch.long).tolist(), torch.arange(0, 2, out=torch.LongTensor()).tolist())
