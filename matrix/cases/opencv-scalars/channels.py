# written for torch 1.0
# needs: cv2
import cv2
import numpy as np

pixel = np.full((1, 2, 3), 40, np.uint8)
for function in (cv2.add, cv2.subtract, cv2.absdiff, cv2.multiply, cv2.divide):
    print(function(pixel, 2)[0, 0].tolist(), function(200.0, pixel)[0, 0].tolist())
