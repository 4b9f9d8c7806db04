# written for torch 0.3
from collections import deque

import torch

x = torch.arange(0, 8).view(2, 2, 2)
print(torch.cat(x, 1).tolist(), torch.stack(x[0], 1).tolist(), torch.stack(deque([x[0, 0], x[1, 1]])).tolist())
