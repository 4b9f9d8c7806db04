"""scikit-image's `resize` and the like, whose defaults changed in 0.15 and whose method changed in 0.19."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


_PYRAMIDS = "pyramid_expand pyramid_gaussian pyramid_laplacian pyramid_reduce"


def uses_a_changed_default(site: "Site") -> bool:
    return site.lacks("mode", 3) or site.lacks("anti_aliasing", 7)


def has_changed_order(site: "Site") -> bool:
    return site.constant("order", 2) in (0, 3)


RECORDS = (
    Break(
        id="skimage-resize-defaults",
        kind=Kind.SILENT,
        since="0.15",
        summary="`resize` blurs before it shrinks, and mirrors the border",
        explanation="`resize` and `rescale` did not blur, and took the image to be surrounded by zeros. `rescale` and "
        "the pyramids took the last of three axes for channels, and now scale that too.",
        before="small = resize(image, shape)",
        after='small = resize(image, shape, mode="constant", anti_aliasing=False)',
        rules=(
            Wrapped("skimage.transform.resize", ":resize_defaults", when=uses_a_changed_default),
            Wrapped("skimage.transform.rescale", ":rescale_defaults", when=uses_a_changed_default),
            *wrapped("skimage.transform", _PYRAMIDS, ":pyramid_defaults", when=_conditions.only_in_a_run),
        ),
        warnings=(r"Anti-aliasing will be enabled by default", r"The default mode, 'constant', will be changed"),
        depth=-10,
    ),
    Break(
        id="skimage-resize-method",
        kind=Kind.SILENT,
        since="0.19",
        summary="`resize` keeps bytes for `order=0`, and has another cubic filter",
        explanation="With `order=0`, `resize`, `rescale`, `rotate` and `warp` turned bytes into floats from 0 to 1, as "
        "with any other order; now they stay 0 to 255. `order=3` was a Catmull-Rom filter, and is a spline. Bytes were "
        "blurred as bytes.",
        before="mask = resize(mask, shape, order=0)",
        after="mask = resize(img_as_float(mask), shape, order=0, anti_aliasing=True)",
        rules=(
            Wrapped("skimage.transform.resize", ":resize", when=has_changed_order),
            Wrapped("skimage.transform.rescale", ":rescale", when=has_changed_order),
            *wrapped("skimage.transform", "rotate warp", ":warp_as_floats", when=_conditions.only_in_a_run),
        ),
        depth=10,
    ),
)
