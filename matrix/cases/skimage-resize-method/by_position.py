# written for torch 1.0
import numpy as np
from skimage.transform import rotate

labels = np.arange(20, dtype=np.uint8).reshape(4, 5)
turned = rotate(labels, 30, False, None, 0, "constant", 0, True, True)
print(turned.dtype, turned.tolist())
