# written for torch 1.4
import torch
import torch.nn.functional as F

print(F.interpolate(torch.arange(6.0).view(1, 1, 3, 2), (1, 2), mode="bilinear").tolist())
