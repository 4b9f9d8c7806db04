# written for torch 1.7
import numpy as np

pixels = np.array([[1, 2], [3, 255]], dtype=np.uint8)
ids = pixels[..., 0] + pixels[..., 1] * 256 + 256 * 256 * pixels[..., 0]
print(ids.tolist(), ids.dtype, (pixels * -1).dtype, pixels[1, 1] * 256, np.maximum(pixels, 300).dtype)
pixels += 257
pixels[pixels == 3] = -1
pixels[0, :1] = [300]
print(pixels.tolist(), np.array([-1, 256], np.uint8), np.asarray([-2], dtype="B"), np.full(1, -1, np.uint8))

print((pixels * 2).dtype)
try:
    np.array([2**70], np.uint8)
except OverflowError:
    print("refused")
