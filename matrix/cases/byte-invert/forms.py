# written for torch 1.0
import torch

padding = torch.ByteTensor([0, 1, 0])
print((~padding).tolist(), torch.arange(3)[~padding].tolist(), (~(1 - (padding > 0))).tolist())
print((~(padding > 0)).long().tolist(), ~5)
