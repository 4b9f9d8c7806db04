# written for torch 1.1
import numpy as np
import torch

rows = torch.ByteTensor([0, 1, 0])
x = torch.zeros(3, 3)
x[:, rows] = 1
x[rows, 0] = 2
x[rows, 2] += 3
x[np.array([1, 0, 0], "uint8")] = 4
x.index_put_((rows.flip(0),), torch.tensor(5.0))
print(x.tolist())

# Not masks: bytes that index an array, and any other integers.
array = np.zeros(3)
array[rows.numpy()] = 1
x[rows.long()] = 6
print(array.tolist(), x.tolist())
