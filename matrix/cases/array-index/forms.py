# written for torch 1.0
import numpy as np
import torch

x = torch.arange(9.0).view(3, 3)
pairs = np.array([[0, 1], [1, 2]])
print(x[pairs].tolist(), x[pairs[:1]].tolist())
x[pairs] += 10
print(x.tolist())

# These were never taken for tuples.
print(x[np.zeros((32, 2), int)].shape, x[torch.from_numpy(pairs)].shape, x[pairs[0]].shape, x[:, pairs].shape)
print(x.numpy()[pairs].shape)
