# written for torch 1.7
# needs: scikit-image
import numpy as np
from skimage import color, segmentation, util

image = np.arange(6 * 6 * 3).reshape(6, 6, 3) / 108
print(segmentation.slic(image, 4).min(), segmentation.slic(image, 4, start_label=1).min())
print(color.label2rgb(np.array([[0, 1]])).tolist(), color.gray2rgb(image).shape, color.gray2rgb(image[..., 0]).shape)
np.random.seed(0)
for mode in ("gaussian", "poisson", "s&p", "speckle"):
    print(round(util.random_noise(image, mode).sum(), 4))
print(round(util.random_noise(image, seed=3, var=0.1).sum(), 4), round(np.random.rand(), 4))
print(color.label2rgb(np.eye(2, dtype=np.uint8)).sum())
