"""Numbers that OpenCV's functions converted, and now refuse."""

from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

# The first parameters of each function. A star marks those that are whole numbers, or pairs of them.
_WHOLE = {
    "arrowedLine line rectangle": "img pt1* pt2* color thickness*",
    "circle": "img center* radius* color thickness*",
    "drawMarker": "img position* color markerType markerSize* thickness*",
    "ellipse": "img center* axes* angle startAngle endAngle color thickness*",
    "putText": "img text org* fontFace fontScale color thickness*",
    "copyMakeBorder": "src top* bottom* left* right*",
    "resize": "src dsize*",
    "blur GaussianBlur": "src ksize*",
    "warpAffine warpPerspective": "src M dsize*",
    "floodFill": "image mask seedPoint*",
    "getRectSubPix": "image patchSize* center",
    "getRotationMatrix2D": "center",
    "pointPolygonTest": "contour pt",
}


def is_given_a_tensor(site: "Site") -> bool:
    parts = (part for node in site.operand_nodes[1:] for part in getattr(site.inference.definition(node), "elts", ()))
    return any(site.inference.of(part).tensor for part in parts)


RECORDS = (
    Break(
        id="opencv-float-points",
        kind=Kind.LOUD,
        since="4.1.2",  # the first for Python 3.8, which refuses the tensors
        until="4.5.2",
        summary="OpenCV refuses tensors and float32 as the coordinates of a point",
        explanation="It cut off any number but a Python float where it wanted a whole one, so a detector's boxes could "
        "be drawn as they came. Where it wanted a float, it took numpy's integers.",
        before="cv2.rectangle(image, (x1, y1), (x2, y2), colour)",
        after="cv2.rectangle(image, (int(x1), int(y1)), (int(x2), int(y2)), colour)",
        rules=tuple(
            Wrapped(f"cv2.{name}", ":converting", given=(parameters.split(),), when=is_given_a_tensor)
            for names, parameters in _WHOLE.items()
            for name in names.split()
        ),
        errors=(
            r"Can't parse '\w+'\. Sequence item with index \d has a wrong type",
            r"is required to be an integer",
            r"function takes exactly \d arguments \(\d given\)",
        ),
        signs=("cv2",),
    ),
)
