# written for torch 1.0
# needs: scikit-image
import numpy as np
from skimage.morphology import remove_small_holes, remove_small_objects

row = np.array([[1, 0, 1, 1, 0, 1, 1, 1]], bool)
print(remove_small_objects(row, 2).sum(), remove_small_objects(row, min_size=2.5).sum())
print(remove_small_holes(~row, 3, 1).sum(), remove_small_objects(np.ones((8, 8), bool)).sum())
