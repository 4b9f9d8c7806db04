# written for torch 1.0
import numpy as np
from scipy import linalg, special
from scipy.sparse.linalg import cg

matrix = np.diag([1.0, 2.0, 4.0])
print(linalg.eigh(matrix, eigvals=(1, 2), turbo=True)[0].tolist(), linalg.eigvalsh(matrix).tolist())
print(cg(matrix, np.ones(3), tol=1e-9, maxiter=9)[0].round(4).tolist(), special.comb(5, 2, True), special.comb(5, 2))
