# written for torch 1.0
# needs: cv2
import zlib

import cv2
import numpy as np

pixels = np.random.RandomState(0).randint(0, 256, (30, 187, 3)).astype(np.uint8)
print([zlib.crc32(cv2.cvtColor(pixels, code)) for code in (cv2.COLOR_BGR2GRAY, cv2.COLOR_RGB2GRAY)])
print(zlib.crc32(cv2.cvtColor(np.dstack([pixels, pixels[..., 0]]), code=cv2.COLOR_BGRA2GRAY)))
