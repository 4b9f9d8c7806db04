# written for torch 1.0
import numpy as np
from skimage.measure import compare_ssim

random = np.random.RandomState(0)
for shape in ((28, 24), (28, 24, 3)):
    clean = random.rand(*shape).cumsum(0) * 8
    a, b = clean.astype(np.uint8), (clean + random.rand(*shape) * 30).astype(np.uint8)
    colour = len(shape) == 3
    for options in ({}, {"sigma": 3}, {"use_sample_covariance": False, "K2": 0.1}, {"win_size": 5, "data_range": 99}):
        print("%.3f" % (1e4 * (1 - compare_ssim(a, b, multichannel=colour, gaussian_weights=True, **options)) % 100))
    score, gradient, local = compare_ssim(a, b, None, True, None, colour, True, True)
    print(local.shape, "%.5f %.5f" % (local.std(), np.abs(gradient).sum() * 255))
