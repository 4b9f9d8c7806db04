# written for torch 1.0
# needs: scipy
import numpy as np
from scipy.integrate import cumtrapz, simps, trapz

y, x = np.array([[1, 4, 9, 17.0], [2, 0, 1, 5]]), np.array([0, 1, 3, 4.0])
for even in ("avg", "first", "last"):
    print(simps(y, x, even=even).round(4).tolist(), simps(y.T, None, 0.5, 0, even).round(4).tolist())
print(round(simps(y[0, :3]), 4), simps(y[0, :2]), trapz(y, x).tolist(), cumtrapz(y[0], initial=0).tolist())
