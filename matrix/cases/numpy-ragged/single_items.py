# written for torch 1.0
import numpy as np
import torch

score = np.array([1.5])
print(np.array([2.0, score], dtype=np.float32).tolist(), np.asarray([[1, score], [2, 3]], "f4").tolist())
print(np.array([2.0, score]).dtype)
# The last releases before the break made objects of this one, so only its values are the same everywhere.
print(np.array([2.0, torch.ones(1)]).astype(float).tolist())
