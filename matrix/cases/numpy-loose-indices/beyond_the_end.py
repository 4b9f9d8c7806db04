# written for torch 1.0
import numpy as np

grey = np.zeros((2, 3))
print(np.expand_dims(grey, axis=3).shape, np.expand_dims(grey, 0).shape)
boxes = np.arange(6).reshape(3, 2)
print(np.delete(boxes, np.array([]), 0).shape, np.delete(boxes, [1.0], axis=0).tolist(), np.delete(boxes, [0, 9]))
try:
    np.delete(boxes, 9)
except IndexError:
    print("refused")
