# written for torch 1.7
# needs: scikit-image
import numpy as np
from skimage.filters import gaussian

volume = np.zeros((4, 4, 3))
volume[..., 0] = 1
for is_colour in (False, True):
    print(gaussian(volume, 1, multichannel=is_colour)[0, 0].round(4).tolist())
print(gaussian(volume[..., :2], (1, 1, 2), multichannel=False)[0, 0].round(4).tolist())
