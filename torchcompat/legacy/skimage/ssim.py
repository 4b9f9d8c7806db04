"""The structural similarity of two images, as scikit-image 0.14 computed it."""

import functools
from typing import Any, Tuple

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage.util.dtype import dtype_range

from torchcompat import effects
from torchcompat._typing import Function


def in_double(ssim: Function, im1: Any, im2: Any, data_range: Any = None, **kwargs: Any) -> Any:
    """The old function worked in float64, and took the range from the first image's type: 2 for floats."""
    if data_range is None:
        lowest, highest = dtype_range[im1.dtype.type]
        data_range = int(highest) - int(lowest)
    return ssim(im1.astype(np.float64), im2.astype(np.float64), data_range=data_range, **kwargs)


def with_wider_window(original: Function, X: Any, Y: Any, *args: Any, **kwargs: Any) -> Any:
    """0.14 cut its Gaussian at four deviations, and counted it as 11 pixels wide whatever the deviation."""
    names = ("win_size", "gradient", "data_range", "multichannel", "gaussian_weights", "full")
    options = dict(zip(names, args), **kwargs)
    if not options.get("gaussian_weights"):
        return original(X, Y, *args, **kwargs)
    effects.note("skimage-ssim-window")
    options["win_size"] = options.get("win_size") or 11
    original(X, Y, **options)  # for its checks of the arguments
    score, gradient, local = in_double(_gaussian_ssim, X, Y, **options)
    results = [score, *[gradient] * bool(options.get("gradient")), *[local] * bool(options.get("full"))]
    return tuple(results) if results[1:] else score


def _gaussian_ssim(x: Any, y: Any, data_range: float, win_size: int, **options: Any) -> Tuple[Any, Any, Any]:
    """The mean similarity of Wang et al. (2004), its gradient by `y` after Avanaki (2009), and its local values."""
    axes = x.ndim - bool(options.get("multichannel"))
    blur = functools.partial(gaussian_filter, sigma=[options.get("sigma", 1.5)] * axes + [0] * (x.ndim - axes))
    correction = 1 / (1 - win_size**-axes) if options.get("use_sample_covariance", True) else 1
    c1, c2 = ((options.get(name, default) * data_range) ** 2 for name, default in (("K1", 0.01), ("K2", 0.03)))
    mean_x, mean_y = blur(x), blur(y)
    product, squares = mean_x * mean_y, mean_x**2 + mean_y**2
    means, covariance = 2 * product + c1, 2 * correction * (blur(x * y) - product) + c2
    energy, variances = squares + c1, correction * (blur(x * x + y * y) - squares) + c2
    divisor = energy * variances
    local = means * covariance / divisor
    by_means = (mean_x * (covariance - means) - mean_y * (variances - energy) * local) / divisor
    gradient = blur(means / divisor) * x - blur(local / variances) * y + blur(by_means)
    inner = tuple(slice(win_size // 2, side - win_size // 2) for side in x.shape[:axes])
    return local[inner].mean(), 2 * gradient / np.prod(x.shape[:axes]), local
