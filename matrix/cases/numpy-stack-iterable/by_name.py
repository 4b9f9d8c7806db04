# written for torch 1.0
import numpy as np

print(np.vstack([row, row + 1] for row in range(2)).tolist())
