# written for torch 1.0
import numpy as np

pixels, singles = np.array([3, 200], np.uint8), np.array([0.1, 3], np.float32)
for array in (pixels, pixels[1], singles, singles[1], np.ma.array(pixels)):
    for low, high in ((-1, 100), (0, np.int64(2)), (None, 1), (0.5, 1e5)):
        clipped = np.clip(array, low, high)
        print(clipped.dtype, clipped)
print(pixels.clip(min=-1).dtype, np.clip(singles, np.zeros(2), 1).dtype)
