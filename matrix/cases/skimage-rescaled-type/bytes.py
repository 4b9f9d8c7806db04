# written for torch 1.0
# needs: skimage
import numpy as np
from skimage.exposure import rescale_intensity

print(rescale_intensity(np.uint8([0, 1, 3]), out_range=(0, 100)).tolist())
