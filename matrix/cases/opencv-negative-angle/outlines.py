# written for torch 1.0
# needs: cv2
import cv2
import numpy as np

for outline in ([[0, 0], [8, 0], [8, 3], [0, 3]], [[10, 0], [22, 9], [19, 13], [7, 4]], [[0, 9], [12, 0], [15, 4]]):
    _, (width, height), angle = cv2.minAreaRect(np.array(outline))
    print(round(width, 2), round(height, 2), round(angle, 2))
