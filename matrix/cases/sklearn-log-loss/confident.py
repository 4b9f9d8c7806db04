# written for torch 1.0
# needs: sklearn
import numpy as np
from sklearn.metrics import log_loss

print(round(log_loss([0, 1, 1], [1.0, 0.4, 0.9]), 2), round(log_loss([0, 1, 1], [1.0, 0.4, 0.9], eps=1e-3), 4))
print(round(float(log_loss([0, 1], np.float32([[1e-10, 1], [0.5, 0.5]]))), 4))
