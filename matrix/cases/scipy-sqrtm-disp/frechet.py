# written for torch 1.0
import numpy as np
from scipy import linalg

draw = np.random.RandomState(0)
first, second = np.cov(draw.randn(4, 50)), np.cov(draw.randn(4, 50) * 2)
root, error = linalg.sqrtm(first.dot(second), disp=False)
print(round(np.trace(first + second - 2 * root.real), 4), error < 1e-20)
print(linalg.sqrtm(first).shape, linalg.sqrtm(first, True, 32).shape, linalg.logm(first).shape)
logarithm, error = linalg.logm(first, False)
print(round(logarithm.sum(), 4), error < 1e-10)
