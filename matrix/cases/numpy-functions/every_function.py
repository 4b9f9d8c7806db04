# written for torch 1.0
import pickle

import numpy as np

grid = np.array([[3, 1], [2, 4]])
print(np.rank(grid), np.alen(grid), np.alen(3), np.alen(np.array(3)), np.loads(pickle.dumps([1])))
print(np.asscalar(np.array([2.5])), np.trapz([1, 2, 4], [0, 1, 3]), np.trapz(grid, dx=0.5, axis=0).tolist())
print(np.in1d(grid, [1, 4]).tolist(), np.in1d(grid, [1], invert=True).tolist(), np.row_stack([grid, [5, 6]]).tolist())
print(np.chararray((1, 2)).shape)
