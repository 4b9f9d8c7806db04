# written for torch 1.0
import numpy as np
from skimage import measure
from skimage.measure import compare_psnr, compare_ssim

random = np.random.RandomState(0)
for shape in ((16, 20), (16, 20, 3), (16, 20, 1)):
    for dtype, scale in (("uint8", 255), ("uint16", 60000), ("int16", 30000), ("float32", 1), ("float64", 1)):
        clean = random.rand(*shape) * 0.8
        a, b = ((image * scale).astype(dtype) for image in (clean, clean + random.rand(*shape) * 0.2))
        colour = len(shape) == 3
        scores = (
            [
                compare_psnr(a, b),
                compare_psnr(a, b, scale * 2),
                measure.compare_mse(a, b),
                measure.compare_nrmse(a, b),
                measure.compare_nrmse(a, b, "min-max"),
                compare_ssim(a, b, multichannel=colour),
                compare_ssim(a, b, 3),
                compare_ssim(a, b, data_range=scale, multichannel=colour, K1=0.05, use_sample_covariance=False),
                compare_ssim(X=a, Y=b, multichannel=colour, gaussian_weights=True),
            ]
            if shape[-1] > 1
            else [compare_ssim(a, b, multichannel=True)]
        )
        print(shape, dtype, " ".join("%.5f" % score for score in scores))
        score, gradient, local = compare_ssim(a, b, gradient=True, full=True, multichannel=colour)
        print(local.shape, local.dtype, "%.5f %.5f" % (local.std(), np.abs(gradient).sum() * scale))
