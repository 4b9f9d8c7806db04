# written for torch 1.7
# needs: opencv-python
import cv2
import numpy as np

print(cv2.dnn.NMSBoxes([[0, 0, 4, 4], [9, 9, 2, 2]], [0.9, 0.8], 0.1, 0.5).tolist())
outlines = cv2.findContours(np.ones((4, 4), "uint8"), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
planes = cv2.split(np.ones((2, 2, 3)))
outlines.sort(key=len)
planes.reverse()
print(isinstance(outlines, list), isinstance(planes, list))
print(cv2.merge(cv2.split(np.ones((2, 2, 3)))).shape, cv2.drawContours(np.zeros((4, 4)), outlines, -1, 1).sum())
