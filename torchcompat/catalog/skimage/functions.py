"""scikit-image's functions that moved, or whose parameters or defaults changed."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import moved, wrapped
from torchcompat.catalog._signatures import old_default, old_signatures, signature_errors
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, Wrapped

_FOOTPRINTS = (
    "binary_closing binary_dilation binary_erosion binary_opening black_tophat closing dilation erosion flood "
    "h_maxima h_minima local_maxima local_minima opening reconstruction white_tophat"
)
_SIGNATURES = {
    f"skimage.morphology:{_FOOTPRINTS}": "selem=footprint",
    "skimage.morphology:thin": "max_iter=max_num_iter",
    "skimage.filters:median": "selem=footprint",
    "skimage.filters:gaussian": "image sigma * output mode cval multichannel preserve_range truncate output=out",
    "skimage.feature:hog": "visualise=visualize",
    "skimage.measure:marching_cubes": "volume level * spacing gradient_direction step_size allow_degenerate",
    "skimage.restoration:richardson_lucy": "iterations=num_iter",
    "skimage.restoration:denoise_tv_chambolle": "n_iter_max=max_num_iter",
    "skimage.segmentation:slic": "max_iter=max_num_iter",
    "skimage.io:imread": "as_grey=as_gray",
    "skimage.transform:iradon": "filter=filter_name",
    "skimage.transform:AffineTransform.__init__": "matrix * scale rotation shear translation",
    "skimage.transform:SimilarityTransform.__init__": "matrix * scale rotation translation",
}
_UNSEEN = _conditions.only_in_a_run

_MOVED = moved(
    "skimage-moved",
    "0.19",
    ("skimage.morphology:watershed", "skimage.segmentation:watershed"),
    ("skimage.color:rgb2grey", "skimage.color:rgb2gray"),
    ("skimage.color:grey2rgb", "skimage.color:gray2rgb"),
    ("skimage.util:pad", "numpy:pad"),
    ("skimage.feature:greycomatrix", "skimage.feature:graycomatrix"),
    ("skimage.feature:greycoprops", "skimage.feature:graycoprops"),
    ("skimage.transform:match_histograms", "skimage.exposure:match_histograms"),
    ("skimage.morphology.selem", "skimage.morphology.footprints"),
)

RECORDS = (
    _MOVED._replace(errors=(*_MOVED.errors, r"No skimage\.\w+ attribute (\w*grey\w*|watershed|pad|match_histograms)")),
    Break(
        id="skimage-marching-cubes",
        kind=Kind.LOUD,
        since="0.19",
        summary="`marching_cubes_lewiner` is gone",
        explanation="It is `marching_cubes`, whose options need their keywords.",
        before="vertices, faces, normals, values = measure.marching_cubes_lewiner(volume, 0.5)",
        after="vertices, faces, normals, values = measure.marching_cubes(volume, 0.5)",
        rules=(Missing("skimage.measure.marching_cubes_lewiner", ":marching_cubes_lewiner"),),
        errors=(r"(attribute|cannot import name) '?marching_cubes_lewiner",),
    ),
    Break(
        id="skimage-signatures",
        kind=Kind.LOUD,
        since="0.18",
        until="0.26",
        summary="scikit-image's `selem`, `neighbors`, `indices` and other parameters are gone",
        explanation="`selem` is `footprint`, and counts of iterations have longer names. `label`'s 4 or 8 `neighbors` "
        "are a `connectivity` of 1 or of all axes. `peak_local_max` no longer makes a mask, `in_place` is `out`, and "
        "`rgb2gray` wants exactly three channels.",
        before="grown = binary_dilation(mask, selem=disk(2))",
        after="grown = binary_dilation(mask, footprint=disk(2))",
        rules=(
            *old_signatures("skimage-signatures", _SIGNATURES),
            Wrapped("skimage.measure.label", ":label", when=_conditions.passing("neighbors")),
            Wrapped("skimage.feature.peak_local_max", ":peak_local_max", when=_conditions.passing("indices")),
            *wrapped(
                "skimage.morphology",
                "remove_small_objects remove_small_holes",
                ":in_place",
                when=_conditions.passing("in_place"),
            ),
            *wrapped("skimage.color", "rgb2gray rgb2grey", ":rgb2gray", when=_UNSEEN),
        ),
        errors=(
            *signature_errors(_SIGNATURES),
            r"unexpected keyword argument '(neighbors|indices|in_place)'",
            r"the input array must have size 3 along `channel_axis`",
        ),
        depth=-20,
    ),
    Break(
        id="skimage-label-neighbors",
        kind=Kind.SILENT,
        since="0.18",
        summary="`label(image, 4)` takes the 4 for the background",
        explanation="Its second parameter was `neighbors`, which was 4 or 8.",
        before="regions = label(mask, 4)",
        after="regions = label(mask, connectivity=1)",
        rules=(
            Wrapped("skimage.measure.label", ":label_by_position", when=lambda site: site.constant("", 1) in (4, 8)),
        ),
    ),
    Break(
        id="skimage-defaults",
        kind=Kind.SILENT,
        since="0.19",
        summary="`slic` counts from 1, and `random_noise` ignores numpy's seed",
        explanation="`slic` numbered its segments from 0, and `label2rgb` gave label 0 a colour. `gray2rgb` left a "
        "colour image as it was. `random_noise` drew from numpy's global generator, which its `seed` seeded.",
        before="segments = slic(image)",
        after="segments = slic(image, start_label=0)",
        rules=(
            *old_default("skimage-defaults", "skimage.segmentation:slic", "start_label", None, 0),
            Wrapped("skimage.color.label2rgb", ":label2rgb", when=_conditions.lacking("bg_label", 4)),
            *wrapped("skimage.color", "gray2rgb grey2rgb", ":gray2rgb", when=_UNSEEN),
            Wrapped("skimage.util.random_noise", ":random_noise", when=_conditions.is_called),
        ),
        errors=(r"seed keyword not in allowed keywords",),
    ),
    Break(
        id="skimage-small-objects",
        kind=Kind.SILENT,
        since="0.26",
        summary="`remove_small_objects` also removes those of exactly the given size",
        explanation="It and `remove_small_holes` removed what was smaller than the size. That argument is now taken "
        "for the new `max_size`.",
        before="mask = remove_small_objects(mask, 10)",
        after="mask = remove_small_objects(mask, max_size=9)",
        rules=wrapped(
            "skimage.morphology",
            "remove_small_objects remove_small_holes",
            ":with_exclusive_size",
            when=lambda site: site.lacks("max_size"),
        ),
    ),
    Break(
        id="skimage-gaussian-volume",
        kind=Kind.SILENT,
        since="0.19",
        mended="0.20",
        summary="`filters.gaussian` ignores `multichannel=False` in scikit-image 0.19",
        explanation="It takes a volume of three slices for a colour image, whatever it is told.",
        before="blurred = gaussian(volume, 2, multichannel=False)",
        after="blurred = gaussian(volume[..., None], 2, channel_axis=-1)[..., 0]",
        rules=(Wrapped("skimage.filters.gaussian", ":gaussian_of_volume", when=_conditions.only_in_a_run),),
        depth=-10,
    ),
    Break(
        id="skimage-gaussian-channels",
        kind=Kind.SILENT,
        since="0.22",
        summary="`filters.gaussian` blurs the colours into each other",
        explanation="It took an image of shape (height, width, 3) for one with channels, and now takes it for a "
        "volume.",
        before="blurred = gaussian(image, 2)",
        after="blurred = gaussian(image, 2, channel_axis=-1)",
        rules=(
            Wrapped(
                "skimage.filters.gaussian",
                ":gaussian",
                when=lambda site: site.lacks("multichannel", 5) and site.lacks("channel_axis"),
            ),
        ),
        depth=-10,
    ),
)
