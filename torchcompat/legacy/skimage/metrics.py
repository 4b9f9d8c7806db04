"""scikit-image's old metrics, and its keyword `multichannel`."""

from typing import Any

from skimage import metrics

from torchcompat import effects, versions
from torchcompat._typing import Function
from torchcompat.legacy.skimage.ssim import in_double


def compare_mse(im1: Any, im2: Any) -> Any:
    return metrics.mean_squared_error(im1, im2)


def compare_nrmse(im_true: Any, im_test: Any, norm_type: str = "euclidean") -> Any:
    return metrics.normalized_root_mse(im_true, im_test, normalization=norm_type)


def compare_psnr(im_true: Any, im_test: Any, data_range: Any = None) -> Any:
    return metrics.peak_signal_noise_ratio(im_true, im_test, data_range=data_range)


def compare_ssim(
    X: Any,
    Y: Any,
    win_size: Any = None,
    gradient: bool = False,
    data_range: Any = None,
    multichannel: bool = False,
    gaussian_weights: bool = False,
    full: bool = False,
    **kwargs: Any,
) -> Any:
    kwargs.update(win_size=win_size, gradient=gradient, gaussian_weights=gaussian_weights, full=full)
    if versions.at_least("scikit-image", "0.19"):
        kwargs["channel_axis"] = -1 if multichannel else None
    else:
        kwargs["multichannel"] = multichannel
    return in_double(metrics.structural_similarity, X, Y, data_range=data_range, **kwargs)


def ssim_with_range(original: Function, im1: Any, im2: Any, **kwargs: Any) -> Any:
    if kwargs.get("data_range") is not None or im1.dtype.kind != "f":
        return original(im1, im2, **kwargs)
    effects.note("skimage-data-range")
    return in_double(original, im1, im2, **kwargs)


def with_multichannel(original: Function, *args: Any, **kwargs: Any) -> Any:
    multichannel = kwargs.pop("multichannel", None)
    if multichannel is not None and "channel_axis" not in kwargs:
        effects.note("skimage-multichannel")
        kwargs["channel_axis"] = -1 if multichannel else None
    return original(*args, **kwargs)


def circle(r: Any, c: Any, radius: Any, shape: Any = None) -> Any:
    from skimage.draw import disk

    return disk((r, c), radius, shape=shape)
