# written for torch 1.13
# needs: sklearn
import numpy as np
from sklearn.cluster import KMeans

features = np.random.RandomState(0).rand(20, 2)
print(KMeans(4, n_init=1, random_state=0).fit_predict(features).tolist())
