# written for torch 1.7
# needs: opencv-python
import cv2
import numpy as np

found = cv2.findContours(np.ones((4, 4), "uint8"), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
outlines, hierarchy = found
print(len(found), isinstance(found, tuple), outlines[0].shape, found[1].shape)
