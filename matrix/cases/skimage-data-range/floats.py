# written for torch 1.7
import numpy as np
from skimage import metrics

a, b = np.random.RandomState(0).rand(2, 12, 12) * 0.2
for dtype in (np.float32, np.float64):
    print("%.5f" % metrics.structural_similarity(a.astype(dtype), b.astype(dtype)))
print("%.5f" % metrics.structural_similarity(a, b, data_range=1))
print("%.5f" % metrics.structural_similarity(np.dstack([a, b]), np.dstack([b, b]), multichannel=True))
