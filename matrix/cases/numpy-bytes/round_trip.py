# written for torch 1.0
import numpy as np

grid = np.arange(6, dtype=np.uint8).reshape(2, 3)
print(grid.tostring(), grid.tostring("F"), np.uint8(3).tostring())
pixels = np.fromstring(grid.tostring(), dtype=np.uint8, count=4)
pixels[0] = 9
print(pixels.tolist(), np.fromstring("ab", np.uint8).tolist(), np.fromstring("1 2.5", sep=" ").tolist())
