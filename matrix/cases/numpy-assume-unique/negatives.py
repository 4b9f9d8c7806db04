# written for torch 1.0
import numpy as np

candidates, known = np.array([7, 3, 7, 50, 3, 41, 7, 60]), np.arange(20, 45)
print(candidates[np.in1d(candidates, known, assume_unique=True, invert=True)])
print(np.isin(candidates.reshape(2, 4), known, True).tolist(), np.setdiff1d(candidates, known, True))
print(np.isin(candidates, known).tolist(), np.setdiff1d(candidates, known), np.isin([7, 7], [1], True))
