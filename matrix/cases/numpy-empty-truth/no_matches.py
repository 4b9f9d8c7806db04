# written for torch 1.7
import numpy as np

print(bool(np.array([])))
