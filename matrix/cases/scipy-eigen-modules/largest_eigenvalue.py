# written for torch 1.0
import numpy as np
from scipy.sparse.linalg.eigen.arpack import eigsh

print(eigsh(np.diag([1.0, 2.0, 3.0]), 1, which="LM")[0].round(4).tolist())
