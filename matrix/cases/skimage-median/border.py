# written for torch 1.0
# needs: skimage
import numpy as np
from skimage.filters import median
from skimage.morphology import disk

plane = np.random.RandomState(0).rand(4, 5)
print(median(plane).tolist(), median(np.uint8(plane * 255), disk(2)).tolist())
