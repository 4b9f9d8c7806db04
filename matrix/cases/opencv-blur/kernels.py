# written for torch 1.0
# needs: cv2
import zlib

import cv2
import numpy as np

pixels = np.random.RandomState(0).randint(0, 256, (30, 187, 3)).astype(np.uint8)
for size, sigma in (((7, 7), 1.3), ((0, 0), 2), ((5, 5), 0), ((9, 21), 0), ((1, 3), 0.7)):
    print(
        zlib.crc32(cv2.GaussianBlur(pixels, size, sigma)), zlib.crc32(cv2.GaussianBlur(pixels[:1, :, 0], size, sigma))
    )
print(zlib.crc32(cv2.GaussianBlur(pixels, ksize=(5, 7), sigmaX=1, sigmaY=3, borderType=cv2.BORDER_CONSTANT)))
cv2.GaussianBlur(pixels, (11, 11), 1.5, pixels)
print(zlib.crc32(pixels))
