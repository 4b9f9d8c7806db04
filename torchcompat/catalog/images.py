"""scipy.misc, scikit-image and Pillow."""

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Method, Missing, MissingModule, Rename, Wrapped

_SCIPY = "torchcompat.legacy.scipy_images"
_SKIMAGE = "torchcompat.legacy.scikit_image"
_PILLOW = "torchcompat.legacy.pillow"

_IMAGE_FUNCTIONS = "bytescale fromimage imfilter imread imresize imrotate imsave imshow toimage"
_SPECIAL_FUNCTIONS = "comb factorial factorial2 factorialk logsumexp"
_MISC = "|".join(f"{_IMAGE_FUNCTIONS} {_SPECIAL_FUNCTIONS}".split())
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
        id="scipy-misc",
        kind=Kind.LOUD,
        library="scipy",
        since="1.3",
        summary="`scipy.misc` has no `imread`, `imsave`, `imresize` or `toimage`",
        explanation="These stretched anything but bytes to 0..255 and returned bytes, and `imresize` took (height, "
        "width). imageio, Pillow and scikit-image do neither, so putting them in its place changes the pixels. "
        "A bare `except` around a call can hide the error.",
        before="small = scipy.misc.imresize(pixels, (height, width))",
        after="# for bytes; floats must be stretched to 0..255 first\n"
        "small = np.array(Image.fromarray(pixels).resize((width, height), Image.BILINEAR))",
        rules=(
            MissingModule("scipy.misc", when=conditions.only_in_a_run),
            MissingModule("scipy.misc.pilutil", _SCIPY),
            *(Missing(f"scipy.misc.{name}", f"{_SCIPY}:{name}") for name in _IMAGE_FUNCTIONS.split()),
            *(Missing(f"scipy.misc.{name}", f"scipy.special:{name}") for name in _SPECIAL_FUNCTIONS.split()),
            Missing("scipy.ndimage.imread", f"{_SCIPY}:imread"),
        ),
        errors=(
            rf"module 'scipy\.(misc|ndimage)' has no attribute '({_MISC})'",
            rf"cannot import name '({_MISC})' from 'scipy\.(misc|ndimage)'",
            rf"scipy\.misc is deprecated and has no attribute ({_MISC})",
            r"No module named 'scipy\.misc(\.pilutil)?'",
        ),
    ),
    Break(
        id="skimage-compare",
        kind=Kind.LOUD,
        library="scikit-image",
        since="0.18",
        summary="`skimage.measure` has no `compare_psnr`, `compare_ssim` or `compare_mse`",
        explanation="They moved to `skimage.metrics` under longer names, with options by keyword only. For floats "
        "`compare_ssim` assumed a range of 2, so giving `data_range=1` now yields a lower score than was published.",
        before="score = compare_ssim(a, b, multichannel=True)",
        after="score = structural_similarity(a, b, channel_axis=-1, data_range=2)  # 255 for bytes",
        rules=tuple(
            Missing(f"skimage.measure.compare_{name}", f"{_SKIMAGE}:compare_{name}")
            for name in ("mse", "nrmse", "psnr", "ssim")
        ),
        errors=(
            r"cannot import name 'compare_\w+' from 'skimage\.measure'",
            r"module 'skimage\.measure' has no attribute 'compare_\w+'",
            r"No skimage\.measure attribute compare_\w+",
        ),
    ),
    Break(
        id="skimage-circle",
        kind=Kind.LOUD,
        library="scikit-image",
        since="0.19",
        summary="`skimage.draw.circle` is gone",
        explanation="It became `disk`, which takes the centre as a pair.",
        before="rows, columns = circle(y, x, radius)",
        after="rows, columns = disk((y, x), radius)",
        rules=(Missing("skimage.draw.circle", f"{_SKIMAGE}:circle"),),
        errors=(
            r"cannot import name 'circle' from 'skimage\.draw'",
            r"module 'skimage\.draw' has no attribute 'circle'",
            r"No skimage\.draw attribute circle",
        ),
    ),
    Break(
        id="skimage-multichannel",
        kind=Kind.LOUD,
        library="scikit-image",
        since="0.20",
        summary="scikit-image's `multichannel` became `channel_axis`",
        explanation="Most functions reject the old keyword. `structural_similarity` ignores it and takes the image for "
        "a volume: it complains of `win_size`, or with a small window gives another score.",
        before="score = structural_similarity(a, b, multichannel=True)",
        after="score = structural_similarity(a, b, channel_axis=-1)",
        rules=tuple(
            Wrapped(
                f"skimage.{module}.{name}", f"{_SKIMAGE}:with_multichannel", when=conditions.passing("multichannel")
            )
            for module, names in _WITH_CHANNELS.items()
            for name in names.split()
        ),
        errors=(r"unexpected keyword argument 'multichannel'", r"win_size exceeds image extent"),
    ),
    Break(
        id="skimage-data-range",
        kind=Kind.LOUD,
        library="scikit-image",
        since="0.20",
        summary="`structural_similarity` needs `data_range` for floats",
        explanation="It assumed that floats span -1..1, a range of 2, whatever they held. That flatters images in "
        "0..1, but it is what the published scores used.",
        before="score = structural_similarity(a, b)",
        after="score = structural_similarity(a, b, data_range=2)",
        rules=(
            Wrapped(
                "skimage.metrics.structural_similarity",
                f"{_SKIMAGE}:ssim_with_range",
                when=lambda site: site.lacks("data_range") and site.file_has("img_as_float", "float32", "float64"),
            ),
        ),
        errors=(r"Since image dtype is floating point, you must specify the data_range",),
    ),
    Break(
        id="pillow-resize-filter",
        kind=Kind.SILENT,
        library="Pillow",
        since="7.0",
        torch_since="1.4",
        summary="`Image.resize` with no filter is bicubic, and was nearest",
        explanation="Every resized image has other pixels, and a resized map of labels gains classes that were never "
        "in it. `ImageOps.fit`, `pad` and `scale` changed with it.",
        before="labels = labels.resize(size)",
        after="labels = labels.resize(size, resample=Image.NEAREST)",
        rules=(
            Method("PIL.Image.Image.resize", f"{_PILLOW}:resize", when=conditions.resizes_with_no_filter),
            Wrapped("PIL.ImageOps.fit", f"{_PILLOW}:fit", when=conditions.lacking("method", 2)),
            Wrapped("PIL.ImageOps.pad", f"{_PILLOW}:fit", when=conditions.lacking("method", 2)),
            Wrapped("PIL.ImageOps.scale", f"{_PILLOW}:scale", when=conditions.lacking("resample", 2)),
        ),
    ),
    Break(
        id="pillow-names",
        kind=Kind.LOUD,
        library="Pillow",
        since="10.0",
        summary="`Image.ANTIALIAS`, `LINEAR` and `CUBIC` are gone",
        explanation="They were second names for `LANCZOS`, `BILINEAR` and `BICUBIC`. `isImageType` followed in 12.0.",
        before="thumb = image.resize(size, Image.ANTIALIAS)",
        after="thumb = image.resize(size, Image.LANCZOS)",
        rules=(
            Missing("PIL.Image.ANTIALIAS", "PIL.Image:LANCZOS", edit=Rename("PIL.Image.LANCZOS")),
            Missing("PIL.Image.LINEAR", "PIL.Image:BILINEAR", edit=Rename("PIL.Image.BILINEAR")),
            Missing("PIL.Image.CUBIC", "PIL.Image:BICUBIC", edit=Rename("PIL.Image.BICUBIC")),
            Missing("PIL.Image.isImageType", f"{_PILLOW}:is_image"),
        ),
        errors=(
            r"module 'PIL\.Image' has no attribute '(ANTIALIAS|LINEAR|CUBIC|isImageType)'",
            r"cannot import name '(ANTIALIAS|LINEAR|CUBIC|isImageType)' from 'PIL\.Image'",
        ),
    ),
    Break(
        id="pillow-version",
        kind=Kind.LOUD,
        library="Pillow",
        since="9.0",
        summary="`PILLOW_VERSION` is gone",
        explanation="It is `__version__`. Pillow 7.0 lacked it too. torchvision imported it up to 0.4, as do the "
        "copies of its transforms that projects carry.",
        before="from PIL import PILLOW_VERSION",
        after="from PIL import __version__ as PILLOW_VERSION",
        rules=(
            Missing("PIL.PILLOW_VERSION", "PIL:__version__", edit=Rename("PIL.__version__")),
            Missing("PIL.Image.PILLOW_VERSION", "PIL:__version__"),
        ),
        errors=(r"cannot import name 'PILLOW_VERSION'", r"has no attribute 'PILLOW_VERSION'"),
    ),
    Break(
        id="pillow-text-size",
        kind=Kind.LOUD,
        library="Pillow",
        since="10.0",
        summary="`draw.textsize` and `font.getsize` are gone",
        explanation="Bounding boxes replace them. The old height ran from the top of the line, not of the ink, so it "
        "is the box's bottom edge.",
        before="width, height = font.getsize(label)",
        after="width, height = font.getbbox(label)[2:]",
        rules=(
            Method("PIL.ImageDraw.ImageDraw.textsize", f"{_PILLOW}:textsize", when=conditions.is_called),
            Method("PIL.ImageDraw.ImageDraw.multiline_textsize", f"{_PILLOW}:textsize", when=conditions.is_called),
            Method("PIL.ImageFont.ImageFont.getsize", f"{_PILLOW}:font_getsize"),
            *(
                Method(
                    f"PIL.ImageFont.FreeTypeFont.{name}",
                    f"{_PILLOW}:font_{name}",
                    when=lambda site: site.mentions(site.node, "font", "fnt"),
                )
                for name in ("getsize", "getsize_multiline", "getoffset")
            ),
        ),
        errors=(
            r"'ImageDraw' object has no attribute '(multiline_)?textsize'",
            r"'(FreeType|Image)Font' object has no attribute '(getsize|getsize_multiline|getoffset)'",
        ),
    ),
)
