# written for torch 1.0
# needs: scipy
import numpy as np
from scipy.spatial import distance

rows = np.arange(6.0).reshape(2, 3)
print(round(distance.cosine(rows[:1], rows[1:]), 4), round(distance.euclidean(rows[:1], rows[1]), 4))
print(distance.cityblock(rows[0], rows[1]))
