# written for torch 1.7
# needs: opencv-python
import cv2
import numpy as np

mask = np.zeros((12, 12), "uint8")
mask[2, 1:11] = 1
print(cv2.calcHist([mask], [0], None, [2], [0, 2]).tolist(), cv2.findNonZero(mask).shape)
print(cv2.HoughLinesP(mask, 1, np.pi / 2, 5).tolist(), cv2.HoughLines(mask, 1, np.pi / 2, 5).shape)
print(cv2.calcHist([mask, mask], [0, 1], None, [2, 2], [0, 2, 0, 2]).shape)
