# written for torch 1.0
import numpy as np

grid = np.arange(6).reshape(2, 3)
print(grid.ptp(), grid.ptp(0), grid.ptp(axis=1, keepdims=True).tolist())
grid.itemset(4, 40)
grid.itemset((0, 1), 10)
grid.itemset(1, 2, 50)
grid.T.itemset(1, 30)
single = np.zeros(1)
single.itemset(7)
print(grid.tolist(), single.tolist())
swapped = np.array([1, 256], "<u2").newbyteorder()
print(swapped.tolist(), swapped.dtype.str, swapped.byteswap().newbyteorder("<").tolist())
