"""OpenCV's warps, whose arithmetic changed in compiled code, so the only fix is an older release."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern

RECORDS = (
    Break(
        id="opencv-warps",
        kind=Kind.EXPLAINED,
        since="5.0",
        summary="`warpAffine`, `warpPerspective` and `remap` give other pixels",
        explanation=(
            "Up to 4.x they rounded each source position to 1/32 of a pixel. In an image of noise about half of the "
            "values now differ, which is enough to send a training run elsewhere. No argument gives the old ones."
        ),
        before="rotated = cv2.warpAffine(image, matrix, size)",
        after="rotated = cv2.warpAffine(image, matrix, size)  # with OpenCV 4",
        rules=tuple(Pattern(f"cv2.{name}") for name in ("warpAffine", "warpPerspective", "remap")),
        pins=("opencv-python<5",),
    ),
)
