# written for torch 1.0
# needs: scipy
import numpy as np
from scipy import interpolate

x, y, z = np.arange(5), np.array([3, 2, 1, 0]), np.arange(20.0).reshape(4, 5) ** 2
print(interpolate.interp2d(x, y, z, kind="cubic")([1.5, 0.5, 9], [0.5, 1]).round(4).tolist())
linear = interpolate.interp2d(x, y, z, fill_value=-1)
print(linear(1.5, 0.5).tolist(), linear([1, 9], 2).tolist(), linear(1, [1, 2]).tolist())
print(interpolate.interp2d([0, 1, 0, 1], [0, 0, 1, 1], [1, 2, 3, 4])(0.5, 0.25).round(4).tolist())
