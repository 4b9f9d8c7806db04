# written for torch 1.0
import numpy as np
from skimage.transform import rescale, resize

image = np.random.RandomState(0).rand(8, 10, 3)
for each in (image, (image * 255).astype(np.uint8), image[..., 0]):
    for small in (
        resize(each, (4, 3), mode="reflect", anti_aliasing=True),
        rescale(each, 0.5, mode="reflect", anti_aliasing=True, anti_aliasing_sigma=1),
    ):
        print(small.shape, " ".join("%.4f" % value for value in small.ravel()[:4]))
