# written for torch 1.0
import numpy as np

weights = [np.ones((2, 3)), np.ones((2, 3))]
print(np.sum(w.size for w in weights), np.sum((w for w in weights), axis=1).tolist())
print(np.sum((w for w in weights), out=np.zeros((2, 3))).tolist())
print(np.sum(weights), np.sum(weights, (0, 1)).tolist(), np.sum(a=[1, 2], dtype=float))
