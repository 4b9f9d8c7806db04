# written for torch 1.0
import numpy as np

candidates, known = np.array([7, 3, 7, 50, 3, 41, 7, 60]), np.arange(20, 45)
print(candidates[np.in1d(candidates, known, assume_unique=True, invert=True)].tolist())
print(np.in1d(candidates, known, True).tolist(), np.in1d(candidates.reshape(2, 4), known, False, True).tolist())
