# written for torch 1.0
# needs: cv2
import zlib

import cv2
import numpy as np

pixels = np.random.RandomState(0).randint(0, 256, (30, 187, 3)).astype(np.uint8)
print(zlib.crc32(cv2.resize(pixels, (50, 20), interpolation=cv2.INTER_CUBIC)))
print(zlib.crc32(cv2.resize(pixels, None, None, 2, 2, cv2.INTER_CUBIC)))
