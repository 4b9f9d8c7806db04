"""The angle of `minAreaRect`, which had another convention from OpenCV 4.5.1 to 4.12."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

_EXPLANATION = (
    "From 4.5.1 to 4.12 the angle was in (0, 90], and before and after that in [-90, 0). The rectangle is the same, "
    "but its width and height may be swapped, and `boxPoints` starts at another corner. Detectors of text and of "
    "rotated objects make their targets from these."
)

RECORDS = (
    Break(
        id="opencv-negative-angle",
        kind=Kind.SILENT,
        since="4.5.1",
        mended="4.13",
        summary="`minAreaRect` gives a positive angle, where it gave a negative one",
        explanation=_EXPLANATION,
        before="centre, size, angle = cv2.minAreaRect(outline)",
        after="centre, size, angle = cv2.minAreaRect(outline)\n"
        "if angle > 0:\n    size, angle = size[::1 if angle == 90 else -1], -90 if angle == 90 else angle - 90",
        rules=(Wrapped("cv2.minAreaRect", ":with_negative_angle", when=_conditions.is_called),),
    ),
    Break(
        id="opencv-positive-angle",
        kind=Kind.SILENT,
        since="4.13",
        written_from="1.8",
        summary="`minAreaRect` gives a negative angle, where 4.5.1 to 4.12 gave a positive one",
        explanation=_EXPLANATION,
        before="centre, size, angle = cv2.minAreaRect(outline)",
        after="centre, size, angle = cv2.minAreaRect(outline)\n"
        "size, angle = (size, 90) if angle == -90 else (size[::-1], angle + 90)",
        rules=(Wrapped("cv2.minAreaRect", ":with_positive_angle", when=_conditions.is_called),),
    ),
)
