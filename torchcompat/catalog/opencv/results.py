"""Results of OpenCV's functions that have another shape."""

import ast
from typing import TYPE_CHECKING, Optional

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import NO_LIST
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import RewrittenMethod, Syntax, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_UNSEEN = _conditions.only_in_a_run


def _is_unpacked_in_three(site: "Site", call: Optional[ast.AST]) -> bool:
    targets = getattr(site.scopes.parents.get(call), "targets", ()) if call else ()
    return any(len(getattr(target, "elts", ())) == 3 for target in targets)


def unpacks_contours(site: "Site") -> bool:
    is_found = isinstance(site.node, ast.Call) and site.mentions(site.node.func, "findcontours", whole=True)
    return is_found and _is_unpacked_in_three(site, site.node)


RECORDS = (
    Break(
        id="opencv-contours",
        kind=Kind.LOUD,
        since="4.0",
        summary="`findContours` gives two values, where OpenCV 3 gave three",
        explanation="The first was the image. The shim gives it where three are unpacked. In `findContours(...)[1]` "
        "nothing says which OpenCV is meant, so write `[-2]` for the contours.",
        before="_, contours, hierarchy = cv2.findContours(mask, mode, method)",
        after="contours, hierarchy = cv2.findContours(mask, mode, method)[-2:]",
        rules=(
            Wrapped("cv2.findContours", ":find_contours", when=lambda site: _is_unpacked_in_three(site, site.call)),
            Syntax("unpack", ":with_image", on=("torchcompat.legacy.opencv.results.Found",), when=unpacks_contours),
        ),
        errors=(r"findContours\([\s\S]{0,400}not enough values to unpack \(expected 3, got 2\)",),
    ),
    Break(
        id="opencv-indices",
        kind=Kind.SILENT,
        since="4.5.4",
        summary="`NMSBoxes` gives a flat array, and `findContours` a tuple",
        explanation="Indices came as a column, which code reads with `i[0]`. Contours and channels came as a list.",
        before="kept = [boxes[i[0]] for i in cv2.dnn.NMSBoxes(boxes, scores, 0.5, 0.4)]",
        after="kept = [boxes[i] for i in np.ravel(cv2.dnn.NMSBoxes(boxes, scores, 0.5, 0.4))]",
        rules=(
            Wrapped("cv2.dnn.NMSBoxes", ":as_column", given=("opencv-indices", 1), when=_conditions.is_called),
            RewrittenMethod("cv2.dnn.Net.getUnconnectedOutLayers", ":as_column", given=("opencv-indices", 1)),
            Wrapped("cv2.findContours", ":contours_as_list", when=_UNSEEN),
            Wrapped("cv2.split", ":as_list", when=_UNSEEN),
        ),
        errors=(r"(NMSBoxes|getUnconnectedOutLayers)[\s\S]{0,400}invalid index to scalar variable", NO_LIST),
        signs=("NMSBoxes", "getUnconnectedOutLayers", "cv2"),
        depth=10,
    ),
    Break(
        id="opencv-5-shapes",
        kind=Kind.SILENT,
        since="5.0",
        summary="`calcHist`, `findNonZero` and `HoughLinesP` give one axis fewer",
        explanation="OpenCV had no arrays of one dimension, so each list came as a column.",
        before="x1, y1, x2, y2 = cv2.HoughLinesP(edges, 1, step, 50)[0][0]",
        after="x1, y1, x2, y2 = cv2.HoughLinesP(edges, 1, step, 50).reshape(-1, 4)[0]",
        rules=(
            Wrapped("cv2.calcHist", ":as_column", given=("opencv-5-shapes", 1), when=_conditions.is_called),
            *(
                Wrapped(f"cv2.{name}", ":as_column", given=("opencv-5-shapes", 2), when=_conditions.is_called)
                for name in ("findNonZero", "HoughLinesP", "HoughLines", "convexityDefects")
            ),
        ),
    ),
)
