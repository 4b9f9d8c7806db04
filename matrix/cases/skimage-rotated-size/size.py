# written for torch 1.0
# needs: skimage
import numpy as np
from skimage.transform import rotate

print([rotate(np.ones((20, 23)), angle, resize=True).shape for angle in (10, 25, 40)])
