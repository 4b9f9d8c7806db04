# written for torch 1.7
import numpy as np

boxes = np.ones((2, 5))
print(boxes == [], boxes != [], (boxes == 1).shape, np.array([]) == [], (boxes[:, :1] == []).shape, [1] == [])
