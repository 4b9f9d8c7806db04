# written for torch 1.0
# needs: skimage
# With scikit-image 0.14. Flat areas beside sharp edges show the filter's tails.
import numpy as np
from skimage.measure import compare_ssim

r = np.random.RandomState(0)
a = np.kron(r.randint(0, 2, (4, 4)) * 220, np.ones((16, 16))).astype("uint8")
b = (a + r.randint(0, 20, a.shape)).astype("uint8")
print(round(compare_ssim(a, b, gaussian_weights=True, sigma=1.5, use_sample_covariance=False), 4))
