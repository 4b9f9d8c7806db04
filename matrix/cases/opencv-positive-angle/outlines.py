# written for torch 1.8
# needs: cv2
# recorded with opencv 4.5.1, whose angles lie in (0, 90]
import cv2
import numpy as np
import torch

outlines = [
    [[0, 0], [8, 0], [8, 3], [0, 3]],
    [[10, 0], [22, 9], [19, 13], [7, 4]],
    [[0, 9], [12, 0], [15, 4], [3, 13]],
    [[2, 1], [5, 1], [5, 11], [2, 11]],
]
for outline in outlines:
    _, (width, height), angle = cv2.minAreaRect(np.array(outline, "float32"))
    target = torch.tensor([width, height, angle])
    print([round(v, 1) + 0.0 for v in target.tolist()])
