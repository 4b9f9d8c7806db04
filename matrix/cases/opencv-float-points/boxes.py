# written for torch 1.0
# needs: opencv-python
import cv2
import numpy as np
import torch

canvas = np.zeros((16, 16), "uint8")
box = torch.tensor([2.7, 3.2, 11.6, 12.5])
cv2.rectangle(canvas, (box[0], box[1]), (box[2], box[3]), 1, 1)
corners = box.numpy().reshape(2, 2)
cv2.circle(canvas, center=tuple(corners[1]), radius=corners[0, 0], color=2, thickness=-1)
cv2.line(canvas, tuple(corners[0]), (9, 3), 4.0)
print(canvas.sum(0).tolist(), cv2.resize(canvas, tuple(corners[0])).shape)
centre = tuple(np.array([3, 4]))
print(cv2.getRotationMatrix2D(centre, 90, 1).round(4).tolist(), cv2.pointPolygonTest(corners, centre, False))
try:
    cv2.line(canvas, (2.5, 1), (9, 3), 1)
except (cv2.error, TypeError):
    print("refused")
