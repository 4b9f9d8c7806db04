# written for torch 1.7
# needs: scikit-learn
import numpy as np
from sklearn.preprocessing import normalize

print(normalize(np.matrix([[3.0, 4.0]])).tolist())
