"""How `scipy.ndimage` interpolates at an image's border."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

# Where each function takes its `order`, which its `mode` follows.
_ORDER_AT = {"affine_transform": 5, "map_coordinates": 3, "rotate": 5, "shift": 3, "zoom": 3}

RECORDS = (
    Break(
        id="scipy-ndimage-border",
        kind=Kind.SILENT,
        since="1.6",
        summary='`ndimage` interpolates otherwise at the border in the modes "nearest" and "reflect"',
        explanation="The mode only moved a position that lay outside, and the spline always took the image to be "
        "mirrored. Elastic deformations go through it. The shim undoes that in `map_coordinates` and `zoom`, and the "
        "summary names it for `shift`, `rotate` and `affine_transform`.",
        before='large = scipy.ndimage.zoom(pixels, 2, mode="nearest")',
        after='large = scipy.ndimage.zoom(pixels, 2, mode="mirror")',
        rules=tuple(
            Wrapped(
                f"scipy.ndimage.{name}",
                ":with_old_border",
                given=(name, position),
                when=lambda site: site.passes("mode") and site.constant("mode") in ("nearest", "reflect", ...),
            )
            for name, position in _ORDER_AT.items()
        ),
    ),
)
