# written for torch 1.7
import numpy as np

boxes, score = np.zeros((2, 3)), np.array([0.5])
boxes[0] = [1, 2, score]
boxes[1, :] = score, score * 2, 3
print(boxes.tolist())
column = np.zeros((2, 1))
column[:] = [score, score * 3]
print(column.tolist())
try:
    boxes[0] = [1, 2, np.ones(2)]
except ValueError:
    print("refused")
