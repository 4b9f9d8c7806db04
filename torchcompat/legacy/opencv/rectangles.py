"""The angle of `minAreaRect`. An upright rectangle has the same width and height in both conventions."""

import math
from typing import Any

import cv2
import numpy as np

from torchcompat import effects
from torchcompat._typing import Function


def with_negative_angle(original: Function, points: Any) -> Any:
    centre, size, angle = original(points)
    effects.note("opencv-negative-angle")
    if not size[1]:  # a line ran the other way, and a point has no angle
        return centre, size, (angle - 180 if angle > 0 else angle + 180) if size[0] else 0.0
    return (centre, size, -90.0) if angle == 90 else (centre, size[::-1], angle - 90)


def with_positive_angle(original: Function, points: Any) -> Any:
    centre, size, angle = original(points)
    effects.note("opencv-positive-angle")
    if not min(size):  # a line had the angle from one end of its hull to the other
        ends = np.reshape(cv2.convexHull(points) if max(size) else (0, 0), (-1, 2))
        across, down = ends[-1] - ends[0]
        return centre, (max(size), 0.0), math.degrees(math.atan2(down, across))
    return (centre, size, 90.0) if angle == -90 else (centre, size[::-1], angle + 90)
