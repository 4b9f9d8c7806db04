# written for torch 1.0
import torch

for points in (torch.linspace(0, 1), torch.logspace(start=0, end=1), torch.linspace(0, 1, 3)):
    print(len(points), "%.4f" % points[1].item())
