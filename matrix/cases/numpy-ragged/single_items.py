# written for torch 1.0
import numpy as np
import torch

score = np.array([1.5])
print(np.array([2.0, score], dtype=np.float32).tolist(), np.asarray([[1, score], [2, 3]], "f4").tolist())
print(np.array([2.0, score]).dtype, np.array([2.0, torch.ones(1)]).dtype, np.array([2.0, torch.ones(1)]).tolist())
