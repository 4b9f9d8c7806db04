# written for torch 1.0
import torch

offsets = torch.arange(4) - 3
print((offsets // 2).tolist())
