# written for torch 1.7
# needs: scikit-image
import numpy as np
from skimage.filters import gaussian

red = np.zeros((4, 4, 3))
red[..., 0] = 1
print(gaussian(red, 1)[0, 0].round(4).tolist(), gaussian(red, 1, multichannel=False)[0, 0].round(4).tolist())
print(gaussian(red[..., :2], sigma=1)[0, 0].round(4).tolist())
print(gaussian(red, 1, None, "reflect", 0, True)[0, 0].round(4).tolist())
