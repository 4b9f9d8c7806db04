"""scikit-image's old metrics, and its keyword `multichannel`."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Wrapped

_WITH_CHANNELS = {
    "metrics": "structural_similarity",
    "transform": "rescale pyramid_expand pyramid_gaussian pyramid_laplacian pyramid_reduce",
    "filters": "gaussian difference_of_gaussians unsharp_mask",
    "restoration": "denoise_bilateral denoise_nl_means denoise_tv_bregman denoise_tv_chambolle denoise_wavelet"
    " estimate_sigma inpaint_biharmonic",
    "exposure": "match_histograms",
    "feature": "hog",
    "segmentation": "felzenszwalb random_walker slic",
    "util": "montage",
}


RECORDS = (
    Break(
        id="skimage-compare",
        kind=Kind.LOUD,
        since="0.18",
        summary="`skimage.measure` has no `compare_psnr`, `compare_ssim` or `compare_mse`",
        explanation="They moved to `skimage.metrics` under longer names, with options by keyword only. For floats "
        "`compare_ssim` assumed a range of 2, so giving `data_range=1` now yields a lower score than was published.",
        before="score = compare_ssim(a, b, multichannel=True)",
        after="score = structural_similarity(a, b, channel_axis=-1, data_range=2)  # 255 for bytes",
        rules=(
            *(
                Missing(f"skimage.measure.compare_{name}", f":compare_{name}")
                for name in ("mse", "nrmse", "psnr", "ssim")
            ),
            MissingModule("skimage.measure.simple_metrics", ":"),
        ),
        errors=(
            r"cannot import name 'compare_\w+' from 'skimage\.measure'",
            r"module 'skimage\.measure' has no attribute 'compare_\w+'",
            r"No skimage\.measure attribute compare_\w+",
            r"No module named 'skimage\.measure\.simple_metrics'",
        ),
    ),
    Break(
        id="skimage-ssim-window",
        kind=Kind.SILENT,
        since="0.15",
        summary="`compare_ssim` with `gaussian_weights` has a window of 11 pixels, where it had 13",
        explanation="The Gaussian is now cut at 3.5 deviations, as in the paper, and not at 4. With the default "
        "`sigma` a score moves in about its fourth decimal. No option gives the old window.",
        before="score = compare_ssim(a, b, gaussian_weights=True)",
        after="score = structural_similarity(a, b, gaussian_weights=True, data_range=2)  # close, and not the same",
        rules=(
            Wrapped(
                "skimage.measure.compare_ssim",
                "torchcompat.legacy.skimage.ssim:with_wider_window",
                when=_conditions.passing("gaussian_weights"),
            ),
        ),
    ),
    Break(
        id="skimage-circle",
        kind=Kind.LOUD,
        since="0.19",
        summary="`skimage.draw.circle` is gone",
        explanation="It became `disk`, which takes the centre as a pair.",
        before="rows, columns = circle(y, x, radius)",
        after="rows, columns = disk((y, x), radius)",
        rules=(Missing("skimage.draw.circle", ":circle"),),
        errors=(
            r"cannot import name 'circle' from 'skimage\.draw'",
            r"module 'skimage\.draw' has no attribute 'circle'",
            r"No skimage\.draw attribute circle",
        ),
    ),
    Break(
        id="skimage-multichannel",
        kind=Kind.LOUD,
        since="0.20",
        summary="scikit-image's `multichannel` became `channel_axis`",
        explanation="Most functions reject the old keyword. `structural_similarity` ignores it and takes the image for "
        "a volume: it complains of `win_size`, or with a small window gives another score.",
        before="score = structural_similarity(a, b, multichannel=True)",
        after="score = structural_similarity(a, b, channel_axis=-1)",
        rules=tuple(
            Wrapped(f"skimage.{module}.{name}", ":with_multichannel", when=_conditions.passing("multichannel"))
            for module, names in _WITH_CHANNELS.items()
            for name in names.split()
        ),
        errors=(r"unexpected keyword argument 'multichannel'", r"win_size exceeds image extent"),
    ),
    Break(
        id="skimage-data-range",
        kind=Kind.LOUD,
        since="0.20",
        summary="`structural_similarity` needs `data_range` for floats",
        explanation="It assumed that floats span -1..1, a range of 2, whatever they held. That flatters images in "
        "0..1, but it is what the published scores used.",
        before="score = structural_similarity(a, b)",
        after="score = structural_similarity(a, b, data_range=2)",
        rules=(
            Wrapped(
                "skimage.metrics.structural_similarity",
                ":ssim_with_range",
                when=lambda site: site.lacks("data_range") and site.file_has("img_as_float", "float32", "float64"),
            ),
        ),
        errors=(r"Since image dtype is floating point, you must specify the data_range",),
        depth=10,
    ),
)
