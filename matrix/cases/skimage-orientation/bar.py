# written for torch 1.0
# needs: skimage
import numpy as np
from skimage.measure import regionprops

print(round(regionprops(np.tri(3, 6, 1, int))[0].orientation, 4))
