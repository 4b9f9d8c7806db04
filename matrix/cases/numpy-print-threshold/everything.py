# written for torch 1.0
# recorded with numpy==1.15.4
import numpy as np

np.set_printoptions(threshold=np.nan, precision=2)
print("..." in str(np.arange(2000)), np.array([1 / 3]))
np.set_printoptions(threshold=5)
print(np.arange(10))
