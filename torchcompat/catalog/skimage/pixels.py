"""scikit-image's files and filters that have other pixels than they did."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import named, naming, wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Setting, Wrapped

_EDGES = "prewitt prewitt_h prewitt_v roberts scharr scharr_h scharr_v sobel sobel_h sobel_v"

RECORDS = (
    Break(
        id="skimage-file-depth",
        kind=Kind.SILENT,
        since="0.15",
        summary="`io.imsave` writes a grey image of floats with 8 bits, where a PNG had 16",
        explanation="It used Pillow, and now uses imageio. Integers up to 255 were stored as they are, and negative "
        "floats as 0, where imageio stretches both. `imread` gave bytes for an image of one bit, one channel for a "
        "palette of greys, and RGB for CMYK.",
        before="imsave(path, plane)",
        after='skimage.io.imsave("plane.png", skimage.img_as_uint(np.eye(4)))',
        rules=(
            Wrapped("skimage.io.imsave", ":imsave", when=_conditions.is_called),
            Wrapped("skimage.io.imread", ":imread", when=_conditions.only_in_a_run),
        ),
        depth=-10,
    ),
    Break(
        id="skimage-median",
        kind=Kind.SILENT,
        since="0.16",
        summary="`filters.median` repeats the border, and keeps floats",
        explanation="It was the rank filter, which leaves out what lies beyond the border, and gives bytes.",
        before="smooth = median(plane)",
        after='smooth = median(np.eye(4, dtype=np.uint8), behavior="rank")',
        rules=(Wrapped("skimage.filters.median", ":median", when=lambda site: site.lacks("behavior")),),
        depth=-30,
    ),
    Break(
        id="skimage-edges",
        kind=Kind.SILENT,
        since="0.17",
        summary="`sobel` and the like find edges in the outermost pixels",
        explanation="Those were set to 0.",
        before="edges = sobel(plane)",
        after='edges = np.pad(sobel(np.eye(4))[1:-1, 1:-1], 1, "constant")',
        rules=wrapped("skimage.filters", _EDGES, ":with_blank_border", when=lambda site: site.lacks("mode")),
    ),
    named(
        "skimage-orientation",
        "0.16",
        "a region's `orientation` is measured from the rows, and was from the columns",
        "angle = regionprops(labels)[0].orientation",
        lambda text: Setting("skimage.measure._regionprops", ":naming_orientation", given=(text,)),
    ),
    named(
        "skimage-rotated-size",
        "0.16",
        "`rotate(resize=True)` rounds the new size, and rounded it up",
        "turned = rotate(image, 25, resize=True)",
        naming("skimage.transform.rotate", "resize", 2),
    ),
    named(
        "skimage-rescaled-type",
        "0.17",
        "`rescale_intensity` takes its type from `out_range`, and kept the image's",
        "scaled = rescale_intensity(image, out_range=(0, 100))",
        naming("skimage.exposure.rescale_intensity", "out_range", 2),
    ),
    named(
        "skimage-polygon",
        "0.18",
        "`draw.polygon` takes in the pixels on its lower and right edges",
        "mask[polygon(rows, columns)] = 1",
        naming("skimage.draw.polygon"),
    ),
    named(
        "skimage-shear",
        "0.21",
        "`AffineTransform` makes another matrix of a `shear`",
        "transform = AffineTransform(shear=0.2)",
        naming("skimage.transform.AffineTransform.__init__", "shear", 4, kind=PatchedMethod),
    ),
)
