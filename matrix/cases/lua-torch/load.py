# written for torch 0.4
from torch.legacy import nn

print(callable(nn.Sequential))
