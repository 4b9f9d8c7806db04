# written for torch 1.7
import numpy as np
from skimage import filters, transform
from skimage.metrics import structural_similarity

a, b = np.random.RandomState(0).randint(0, 255, (2, 12, 12, 3)).astype(np.uint8)
print("%.5f" % structural_similarity(a, a // 2 + b // 2, multichannel=True))
print("%.5f" % structural_similarity(a, a // 2 + b // 2, multichannel=True, win_size=3))
print("%.5f" % structural_similarity(a[..., 0], b[..., 0], multichannel=False))
print("%.5f" % filters.gaussian(a, 1, multichannel=True).std(), transform.rescale(a, 2, multichannel=True).shape)
print([level.shape for level in transform.pyramid_gaussian(a, 1, multichannel=True)])
