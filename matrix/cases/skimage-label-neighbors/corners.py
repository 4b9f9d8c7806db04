# written for torch 1.7
# needs: scikit-image
import numpy as np
from skimage import measure

corners = np.eye(2, dtype=np.uint8)
print(measure.label(corners, 4).tolist(), measure.label(corners, 8, 0, True)[1])
print(measure.label(corners).tolist(), measure.label(corners, background=4).tolist())
