# written for torch 1.0
import numpy as np

print(np.linspace(0.5, 0.95, np.round(0.45 / 0.05) + 1, endpoint=True).round(2).tolist())
print(np.linspace(0, 1, num=7 / 2).tolist(), np.logspace(0, 2, 3.0).tolist(), np.geomspace(1, 4, 3.0).tolist())
