# written for torch 1.0
# needs: cv2
import zlib

import cv2
import numpy as np

pixels = np.random.RandomState(0).randint(0, 256, (30, 187, 3)).astype(np.uint8)
print(zlib.crc32(cv2.cvtColor(pixels, cv2.COLOR_HSV2RGB_FULL)))
print([int(cv2.cvtColor(pixels[:2, :width], cv2.COLOR_HSV2RGB).sum()) for width in (15, 16, 50, 64, 112)])
cv2.cvtColor(pixels, cv2.COLOR_HSV2BGR, dst=pixels)
print(zlib.crc32(pixels))
