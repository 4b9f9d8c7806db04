# written for torch 1.8
# needs: cv2
# recorded with opencv 4.5.1
import cv2
import numpy as np

for line in ([[0, 0], [3, 4]], [[0, 4], [3, 0], [3, 0]], [[0, 0], [5, 0]], [[0, 0], [0, 5]], [[1, 1]]):
    _, (width, height), angle = cv2.minAreaRect(np.array(line))
    print(round(width, 2), round(height, 2), round(angle, 2))
