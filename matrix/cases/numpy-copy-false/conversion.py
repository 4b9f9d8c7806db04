# written for torch 1.0
import numpy as np

pixels = np.arange(3, dtype=np.uint8)
print(
    np.array(pixels, np.int32, copy=False).dtype, np.array([1, 2], copy=False), np.array(pixels, copy=False) is pixels
)
