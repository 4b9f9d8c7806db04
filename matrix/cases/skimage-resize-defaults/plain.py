# written for torch 1.0
# needs: scikit-image
import numpy as np
from skimage.transform import pyramid_reduce, rescale, resize

image = np.arange(8 * 8).reshape(8, 8) * 37 % 64 / 63.0
colour = np.dstack([image, image.T, 1 - image])
print(resize(image, (3, 3))[0].round(4).tolist(), resize(image + 1, (12, 12))[0, :3].round(4).tolist())
print(
    rescale(colour, 0.5).shape, rescale(colour, 2)[0, 1].round(4).tolist(), rescale(colour, 2, multichannel=False).shape
)
print(resize(image > 0.5, (3, 5), 1, "edge")[1].round(4).tolist())
print(resize(image, (12, 12), mode="reflect", anti_aliasing=False)[0, :3].round(4).tolist())
print(pyramid_reduce(colour)[1, 1].round(4).tolist(), pyramid_reduce(image).shape)
