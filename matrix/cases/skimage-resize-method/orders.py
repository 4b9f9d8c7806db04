# written for torch 1.7
# needs: scikit-image
import numpy as np
from skimage.transform import rescale, resize, rotate

grey = (np.arange(9 * 9).reshape(9, 9) * 37 % 256).astype(np.uint8)
colour = np.dstack([grey, grey.T, 255 - grey])
for order in (0, 1, 3):
    print(resize(grey, (3, 3), order)[1].round(4).tolist(), resize(colour, (13, 11), order)[4, 1].round(4).tolist())
print(
    resize(grey, (3, 3), 0, preserve_range=True, anti_aliasing=False)[0].tolist(), resize(grey > 99, (3, 3))[0].tolist()
)
print(
    rescale(colour, 1 / 3, 3, multichannel=True)[1, 1].round(4).tolist(),
    resize(colour, (3, 3, 2))[1, 1].round(4).tolist(),
)
print(rotate(grey, 90, order=0)[0, :3].round(4).tolist(), resize(grey / 255, (3, 3))[1].round(4).tolist())
