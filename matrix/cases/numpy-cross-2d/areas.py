# written for torch 1.7
import numpy as np

corners = np.array([[1, 2], [3, 5], [0, 4]])
print(np.cross([1, 2], [3, 4]), np.cross(corners, corners[0]), np.cross(corners.T, [1, 1], axisa=0))
print(np.cross(corners, [1, 2, 3], axisc=0).tolist(), np.cross([1, 0, 0], [0, 1, 0]))
