# written for torch 1.0
import numpy as np
import torch

labels = np.array([2, 0, 1], "uint8")
table = torch.arange(9.0).view(3, 3)
print(table[labels].tolist(), table[:, labels].tolist(), table[[True, False, True]].tolist())
table[labels[:2]] = 0
print(table.tolist())

# A tensor of bytes was a mask then too.
print(table[torch.from_numpy(labels)].shape)
