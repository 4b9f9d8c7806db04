# written for torch 1.0
# needs: opencv-python
import cv2
import numpy as np

mask = np.zeros((12, 12), "uint8")
mask[2:7, 3:10] = 1
image, outlines, hierarchy = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
print(image.shape, len(outlines), cv2.contourArea(outlines[0]), hierarchy.tolist())
outlines, hierarchy = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[-2:]
print(outlines[0].shape)
