# written for torch 1.0
# needs: opencv-python
import cv2
import numpy as np

image = np.random.RandomState(0).randint(0, 256, (8, 8)).astype("uint8")
matrix = np.array([[0.9, 0.21, 0.3], [-0.2, 0.93, 1.1], [0.001, 0.002, 1]])
x, y = (np.random.RandomState(1).rand(2, 1, 8) * 7).astype("float32")
print(cv2.warpAffine(image, matrix[:2], (8, 8))[3:5].tolist())
print(cv2.warpPerspective(image, matrix, (8, 8))[3:5].tolist())
print(cv2.remap(image, x, y, cv2.INTER_LINEAR).tolist())
