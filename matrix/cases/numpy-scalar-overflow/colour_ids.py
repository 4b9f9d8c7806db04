# written for torch 1.0
import numpy as np

pixels = np.array([[1, 2]], dtype=np.uint8)
print(pixels[..., 0] + pixels[..., 1] * 256)
