# written for torch 1.1
# needs: cv2
import cv2
import numpy as np

pixels = np.random.RandomState(0).randint(0, 256, (120, 120, 3)).astype(np.uint8)
back = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_BGR2HSV), cv2.COLOR_HSV2BGR)
print(int(back.sum()), round(float(back.mean()), 3))
