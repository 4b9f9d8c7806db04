# written for torch 1.0
# needs: skimage
import numpy as np
from skimage import filters

plane = np.random.RandomState(0).rand(4, 5)
for edges in (filters.sobel(plane), filters.scharr_h(plane), filters.roberts(plane)):
    print(np.abs(edges).sum(1).round(4).tolist())
